package release

import (
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/release/github"
	"github.com/tfdev/tfdev/internal/report"
)

// publish makes a draft, fills it, and only then makes it public: that event sends the registry to read the files.
func (j job) publish(ctx context.Context, p plan, files []string) (_ State, url string, _ error) {
	defer report.Busy(j.reporter, "publishing to %s", p.remote.repository)()
	release, err := p.remote.client.Open(ctx, github.Version{
		Tag:          p.revision.tag,
		Commit:       p.revision.commit,
		Notes:        p.notes,
		ReplaceNotes: j.NotesFile != "",
	})
	if err != nil {
		return "", "", err
	}
	files = slices.Concat(j.project.Settings.Release.ExtraFiles, files)
	if err := release.Upload(ctx, files); err != nil {
		return "", "", err
	}
	reportStep(j.reporter, Upload, "uploaded %s, and checked what arrived", report.Count(len(files), "file"))
	if release.WasPublic() {
		j.reporter.Report(&report.Problem{
			Warning: true,
			What:    "the release was public before it had its files, so the registry may have looked too early",
			Fix: "If the version does not appear, press Resync in the provider's settings there. " +
				"Next time, push only the tag, or make a draft.",
		})
	}
	url, err = release.Finish(ctx, p.draft)
	if p.draft && !release.WasPublic() {
		return Drafted, url, err
	}
	return Published, url, err
}
