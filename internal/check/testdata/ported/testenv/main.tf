# Each sets every argument, so that only other inputs can show a slip.
resource "files_sound" "a" {
  name  = "sound"
  value = "word"
}
resource "files_import" "a" {
  name  = "import"
  value = "word"
}
resource "files_replace" "a" {
  name  = "replace"
  value = "word"
}
resource "files_id" "a" {
  name  = "id"
  value = "word"
}
resource "files_empty" "a" {
  name  = "empty"
  value = "word"
}
resource "files_default" "a" {
  name  = "default"
  value = "word"
}
resource "files_lax" "a" {
  name  = "lax"
  value = "word"
}
resource "files_strict" "a" {
  name  = "strict"
  value = "word"
}
resource "files_suppress" "a" {
  name  = "suppress"
  value = "word"
}
resource "files_created" "a" {
  name  = "created"
  value = "word"
}
resource "files_read" "a" {
  name  = "read"
  value = "word"
}
resource "files_version" "a" {
  name  = "version"
  value = "word"
}
