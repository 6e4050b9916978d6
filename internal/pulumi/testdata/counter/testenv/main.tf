provider "files" {
  dir = "store"
}

resource "files_counter" "zone" {
  name                = "zone"
  start               = 12000000
  step                = 5
  element_type        = "40"
  resource_name       = "named"
  print               = "printed"
  use_x_forwarded_for = true
}

# A numeric id into text, an optional output into a required input, and an optional number into text.
resource "files_item" "record" {
  parent = files_counter.zone.id
  name   = files_counter.zone.resource_name
  value  = files_counter.zone.step
}

# A numeric id into a number.
resource "files_counter" "next" {
  name  = files_counter.zone.print
  start = files_counter.zone.id
}

# Optional text into a required number.
resource "files_counter" "parsed" {
  name  = "parsed"
  start = files_counter.zone.element_type
}
