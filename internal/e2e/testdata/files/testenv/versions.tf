terraform {
  required_providers {
    files = { source = "terraform.local/local/files" }
  }
}
