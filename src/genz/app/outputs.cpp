#include "genz/app/outputs.hpp"

#include "genz/core/error.hpp"
#include "genz/core/source.hpp"
#include "genz/core/text.hpp"
#include "genz/nn/tensor_file.hpp"

namespace genz {

namespace fs = std::filesystem;

void require_no_input(const fs::path& output, const World& world, std::vector<std::string> inputs) {
  std::error_code ignored;
  if (!fs::is_regular_file(output, ignored)) return;
  // By content, since a policy may come from the cache or from an object, with no path to compare.
  if (is_tensor_file(output))
    throw InputError("{} holds trained weights; choose another name for the output",
                     output.string());
  if (!contains(bundled_names("worlds"), world.name)) inputs.push_back(world.name);
  std::ranges::copy(world.included_files(), std::back_inserter(inputs));
  for (const std::string& input : inputs) {
    if (!fs::equivalent(output, input, ignored)) continue;
    throw InputError("writing {} would destroy the input {}; choose another name for the output",
                     output.string(), input);
  }
}

void require_svg_name(const fs::path& picture) {
  if (!picture.has_extension() || lower_case(picture.extension().string()) == ".svg") return;
  throw InputError("pictures are written as SVG only; name it {} in place of {}",
                   fs::path(picture).replace_extension(".svg").string(), picture.string());
}

}  // namespace genz
