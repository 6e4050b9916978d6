provider "files" {
  dir = "api"
}

resource "files_new" "a" {
  name        = "first"
  region      = "eu"
  note        = "one"
  description = "the first"
}
resource "files_new_child" "a" {
  name      = "child"
  parent_id = files_new.a.id
}

resource "files_old" "a" {
  name        = "first"
  region      = "eu"
  note        = "one"
  description = "the first"
}
resource "files_old_child" "a" {
  name      = "child"
  parent_id = files_old.a.ref
}
