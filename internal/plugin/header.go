package plugin

import (
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// A Header is what an executable says about where it runs.
type Header struct {
	Platform Platform
	// Loader is the dynamic loader that must exist for it to start. A static build has none.
	Loader string
	// Go says that it is a Go program, and Cgo that it was built with cgo on.
	Go, Cgo bool
	// SDK says that it holds one of the libraries that serve a provider.
	SDK bool
}

// The ways in which a file is no whole executable.
var (
	ErrTruncated = errors.New("the file is cut short")
	ErrForeign   = errors.New("the file is not an executable")
)

// ReadHeader reads an ELF, Mach-O or PE file without running it.
func ReadHeader(path string) (h Header, err error) {
	file, err := os.Open(path)
	if err != nil {
		return h, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return h, err
	}
	magic := make([]byte, 4)
	_, _ = file.ReadAt(magic, 0) // A shorter file matches nothing below.
	// end is where the headers say that the content ends.
	var end uint64
	switch {
	case info.Size() == 0:
		return h, fmt.Errorf("%w: it is empty", ErrTruncated)
	case bytes.Equal(magic, []byte(elf.ELFMAG)):
		end, err = h.readELF(file)
	case bytes.HasSuffix(magic, []byte("\xfa\xed\xfe")):
		end, err = h.readMachO(file)
	case bytes.HasPrefix(magic, []byte("MZ")):
		end, err = h.readPE(file)
	case bytes.HasPrefix(magic, []byte("PK")):
		return h, fmt.Errorf("%w, but a zip archive", ErrForeign)
	case bytes.HasPrefix(magic, []byte("#!")):
		return h, fmt.Errorf("%w, but a script", ErrForeign)
	default:
		return h, ErrForeign
	}
	if err != nil || end > uint64(info.Size()) {
		return h, fmt.Errorf("%w, or damaged: it ends after %d bytes", ErrTruncated, info.Size())
	}
	h.readBuildInfo(file)
	return h, nil
}

func (h *Header) readELF(r io.ReaderAt) (end uint64, err error) {
	file, err := elf.NewFile(r)
	if err != nil {
		return 0, err
	}
	h.Platform = Platform{OS: "linux", Arch: archName(file.Machine, elfArchs)}
	if file.OSABI == elf.ELFOSABI_FREEBSD {
		h.Platform.OS = "freebsd"
	}
	for _, segment := range file.Progs {
		end = max(end, segment.Off+segment.Filesz)
		if segment.Type == elf.PT_INTERP {
			loader, _ := io.ReadAll(io.LimitReader(segment.Open(), 4096))
			h.Loader = strings.TrimRight(string(loader), "\x00")
		}
	}
	for _, section := range file.Sections {
		if section.Type != elf.SHT_NOBITS {
			end = max(end, section.Offset+section.FileSize)
		}
	}
	return end, nil
}

func (h *Header) readMachO(r io.ReaderAt) (end uint64, err error) {
	file, err := macho.NewFile(r)
	if err != nil {
		return 0, err
	}
	h.Platform = Platform{OS: "darwin", Arch: archName(file.Cpu, machOArchs)}
	for _, load := range file.Loads {
		if segment, ok := load.(*macho.Segment); ok {
			end = max(end, segment.Offset+segment.Filesz)
		}
	}
	return end, nil
}

func (h *Header) readPE(r io.ReaderAt) (end uint64, err error) {
	file, err := pe.NewFile(r)
	if err != nil {
		return 0, err
	}
	h.Platform = Platform{OS: "windows", Arch: archName(file.Machine, peArchs)}
	for _, section := range file.Sections {
		end = max(end, uint64(section.Offset)+uint64(section.Size))
	}
	return end, nil
}

// Go's names for the processors of each format.
var (
	elfArchs = map[elf.Machine]string{
		elf.EM_X86_64:  "amd64",
		elf.EM_386:     "386",
		elf.EM_AARCH64: "arm64",
		elf.EM_ARM:     "arm",
	}
	machOArchs = map[macho.Cpu]string{
		macho.CpuAmd64: "amd64",
		macho.CpuArm64: "arm64",
	}
	peArchs = map[uint16]string{
		pe.IMAGE_FILE_MACHINE_AMD64: "amd64",
		pe.IMAGE_FILE_MACHINE_I386:  "386",
		pe.IMAGE_FILE_MACHINE_ARM64: "arm64",
	}
)

// archName falls back on the format's own name for a processor.
func archName[Machine comparable](machine Machine, names map[Machine]string) string {
	if name, ok := names[machine]; ok {
		return name
	}
	return strings.ToLower(strings.TrimPrefix(fmt.Sprint(machine), "EM_"))
}

// readBuildInfo takes go's own word for the platform, as ELF does not tell every system from Linux.
func (h *Header) readBuildInfo(r io.ReaderAt) {
	info, err := buildinfo.Read(r)
	if err != nil {
		return
	}
	h.Go = true
	for _, setting := range info.Settings {
		switch setting.Key {
		case "GOOS":
			h.Platform.OS = setting.Value
		case "GOARCH":
			h.Platform.Arch = setting.Value
		case "CGO_ENABLED":
			h.Cgo = setting.Value == "1"
		}
	}
	for _, dependency := range info.Deps {
		// The oldest providers import Terraform itself.
		if strings.Contains(dependency.Path, "/terraform-plugin-") || dependency.Path == "github.com/hashicorp/terraform" {
			h.SDK = true
		}
	}
}
