terraform {
  required_providers {
    shelf = { source = "terraform.local/local/shelf" }
  }
}

provider "shelf" {
  dir   = "${path.module}/.objects"
  hosts = ["one"]
  retry {}
}

variable "name" { default = "full" }
variable "note" { default = "handle with care" }
variable "zone" { default = null }
variable "colour" { default = "Blue" }
variable "size" { default = 2 }
variable "tags" {
  type    = set(string)
  default = null
}
variable "hinges" {
  type    = list(string)
  default = ["left"]
}

# SDKv2 stores "", 0 and [] for what this leaves out.
resource "shelf_box" "bare" {
  name = "bare"
  zone = var.zone
}

resource "shelf_box" "full" {
  name   = var.name
  note   = var.note
  colour = var.colour
  size   = var.size
  tags   = var.tags

  slot { name = "a" }
  slot {
    name  = "b"
    depth = 5
  }
  dynamic "lid" {
    for_each = var.hinges
    content { hinge = lid.value }
  }
  timeouts { default = "2m" }
}

data "shelf_box" "full" {
  name = shelf_box.full.name
  format {}
}

output "found" {
  value = "${data.shelf_box.full.id} ${join(",", [for s in data.shelf_box.full.slot : "${s.serial}:${s.depth}"])}"
}

output "keys" {
  value = nonsensitive("${coalesce(shelf_box.bare.key, "lost")}, ${shelf_box.full.key}")
}
