#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace genz {

/// Text, with the name by which errors refer to it.
struct Source {
  std::string name;
  std::string text;
};

/// The names, without extension, of the files bundled from `folder`.
std::vector<std::string> bundled_names(std::string_view folder);

/// The bundled text called `name` among the worlds, suites and so on (`kind`, in the singular),
/// or else the file at that path, without its byte-order mark.
Source read_source(std::string_view kind, const std::string& name);

}  // namespace genz
