#include "genz/core/source.hpp"

#include "genz/core/bundled.hpp"
#include "genz/core/error.hpp"
#include "genz/core/files.hpp"
#include "genz/core/text.hpp"

namespace genz {

namespace fs = std::filesystem;

std::vector<std::string> bundled_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const BundledFile& file : bundled_files()) {
    const fs::path path(file.path);
    if (path.parent_path() == folder) names.push_back(path.stem());
  }
  return names;
}

Source read_source(std::string_view kind, const std::string& name) {
  const std::string folder = kind == "study" ? "studies" : std::string(kind) + "s";
  for (const BundledFile& file : bundled_files()) {
    const fs::path path(file.path);
    if (path.parent_path() == folder && path.stem() == name)
      return {name, std::string(file.content)};
  }
  if (std::error_code ignored; !fs::exists(name, ignored)) {
    throw InputError("'{}' is neither a file nor a built-in {}; {}", name, kind,
                     suggestion(name, bundled_names(folder)));
  }
  std::string text = read_file(name, 4 << 20);
  if (text.find('\0') != std::string::npos) {
    throw InputError("{} is not UTF-8 text; save it as UTF-8", name);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return {name, text};
}

}  // namespace genz
