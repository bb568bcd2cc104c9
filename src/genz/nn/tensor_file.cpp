#include "genz/nn/tensor_file.hpp"

#include <bit>
#include <cstring>

#include "genz/core/error.hpp"
#include "genz/core/files.hpp"
#include "genz/core/json.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::size_t length_size = sizeof(std::uint64_t);

std::string_view bytes_of(const std::string& name, const StoredJson& entry, std::string_view data) {
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
  if (begin > end || end > data.size()) throw InputError("it ends before the tensor '{}'", name);
  return data.substr(begin, end - begin);
}

Tensor read_tensor(const std::string& name, const StoredJson& entry, std::string_view data) {
  Tensor tensor{entry.at("shape").get<std::vector<std::size_t>>()};
  double bytes = sizeof(float);  // a double cannot overflow on a damaged shape
  for (const std::size_t side : tensor.shape) bytes *= static_cast<double>(side);
  if (bytes != static_cast<double>(data.size())) {
    throw InputError("the size of the tensor '{}' does not match its shape", name);
  }
  tensor.values.resize(data.size() / sizeof(float));
  std::ranges::copy(data, reinterpret_cast<char*>(tensor.values.data()));
  return tensor;
}

/// Calls `visit(name, shape, start, count)` for each block of a network's parameters.
template <class Visit>
void for_each_block(const Network& network, const std::string& prefix, const Visit& visit) {
  for (const Layer& layer : network.layers()) {
    const std::size_t depth = layer.depth;
    const std::size_t width = layer.width;
    visit(prefix + layer.name + ".weight", std::vector{depth, width}, layer.weights, depth * width);
    visit(prefix + layer.name + ".bias", std::vector{width}, layer.bias, width);
  }
  for (const Block& block : network.architecture().blocks) {
    visit(prefix + block.name,
          std::vector<std::size_t>{static_cast<std::size_t>(block.rows),
                                   static_cast<std::size_t>(block.columns)},
          block.start, block.size());
  }
}

}  // namespace

TensorFile TensorFile::parse(std::string_view bytes) try {
  std::uint64_t length = 0;
  if (bytes.size() >= length_size) std::memcpy(&length, bytes.data(), length_size);
  if (length == 0 || length > bytes.size() - length_size) {
    throw InputError("it is not a safetensors file, or it is cut short");
  }
  const StoredJson header = StoredJson::parse(bytes.substr(length_size, length));
  const std::string_view data = bytes.substr(length_size + length);

  TensorFile file;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      if (!entry.is_null()) entry.get_to(file.metadata);
    } else if (entry.at("dtype") == "F32") {
      file.tensors[name] = read_tensor(name, entry, bytes_of(name, entry, data));
    } else if (entry.at("dtype") == "U8") {
      file.blobs[name] = bytes_of(name, entry, data);
    }
  }
  const auto checksum = file.metadata.extract("checksum");
  if (checksum && checksum.mapped() != fingerprint(data)) {
    throw InputError("it is damaged: its weights do not match their checksum");
  }
  return file;
} catch (const StoredJson::exception& error) {
  throw InputError("its safetensors header is damaged: {}", json_problem(error));
}

std::string TensorFile::serialize() const {
  StoredJson header;
  std::string data;
  const auto add = [&](const std::string& name, const char* type,
                       const std::vector<std::size_t>& shape, std::string_view bytes) {
    header[name] = {{"dtype", type},
                    {"shape", shape},
                    {"data_offsets", {data.size(), data.size() + bytes.size()}}};
    data += bytes;
  };
  for (const auto& [name, tensor] : tensors) {
    add(name, "F32", tensor.shape,
        {reinterpret_cast<const char*>(tensor.values.data()),
         tensor.values.size() * sizeof(float)});
  }
  for (const auto& [name, bytes] : blobs) add(name, "U8", {bytes.size()}, bytes);
  header["__metadata__"] = metadata;
  header["__metadata__"]["checksum"] = fingerprint(data);

  std::string text = json_text(header);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const auto length = std::bit_cast<std::array<char, length_size>>(std::uint64_t{text.size()});
  return std::string(length.data(), length_size) + text + data;
}

const std::string& TensorFile::field(const std::string& key) const {
  if (!metadata.contains(key)) throw InputError("its metadata has no '{}'", key);
  return metadata.at(key);
}

const Tensor& TensorFile::tensor(const std::string& name) const {
  if (!tensors.contains(name)) throw InputError("it has no 32-bit float tensor '{}'", name);
  return tensors.at(name);
}

const std::vector<float>& TensorFile::values(const std::string& name,
                                             const std::vector<std::size_t>& shape) const {
  const Tensor& found = tensor(name);
  if (found.shape != shape) {
    throw InputError("its tensor '{}' has the shape {}, not {}", name,
                     StoredJson(found.shape).dump(), StoredJson(shape).dump());
  }
  if (!std::ranges::all_of(found.values, [](float value) { return std::isfinite(value); })) {
    throw InputError("its tensor '{}' holds a value that is not finite", name);
  }
  return found.values;
}

void TensorFile::set_format(const std::string& kind, int version) {
  metadata["format"] = "genz " + kind;
  metadata["format_version"] = std::to_string(version);
}

void TensorFile::require_format(const std::string& kind, int newest) const {
  if (!metadata.contains("format") || !field("format").starts_with("genz ")) {
    throw InputError("it is not a genz {}; `genz import` converts the authors' weights", kind);
  }
  if (field("format") != "genz " + kind) {
    throw InputError("it is a {}, not a {}", field("format"), kind);
  }
  for (int version = 1; version <= newest; ++version) {
    if (field("format_version") == std::to_string(version)) return;
  }
  throw InputError("it has format version {}, and this genz reads up to version {}; upgrade genz",
                   field("format_version"), newest);
}

void TensorFile::put(const Network& network, const std::string& prefix,
                     std::span<const float> parameters) {
  for_each_block(network, prefix,
                 [&](const auto& name, const auto& shape, std::size_t start, std::size_t count) {
                   const auto block = parameters.subspan(start, count);
                   tensors[name] = {shape, {block.begin(), block.end()}};
                 });
}

std::vector<float> TensorFile::get(const Network& network, const std::string& prefix) const {
  std::vector<float> parameters(network.parameters().size());
  for_each_block(network, prefix,
                 [&](const auto& name, const auto& shape, std::size_t start, std::size_t count) {
                   std::copy_n(values(name, shape).begin(), count, &parameters[start]);
                 });
  return parameters;
}

// The header's length comes first, and is far below 2³², so its upper bytes are zero.
bool is_tensor_file(const std::filesystem::path& path) {
  return read_start(path, length_size + 1).ends_with(std::string_view("\0\0\0\0{", 5));
}

// It searches the header's text, so that a damaged file of ours can still be replaced.
void refuse_foreign_weights(const std::filesystem::path& path) {
  const std::string start = is_tensor_file(path) ? read_start(path, 1 << 24) : "";
  if (start.find("\"data_offsets\"") == std::string::npos ||
      start.find("\"genz ") != std::string::npos)
    return;
  throw InputError("{} holds weights that genz did not write; move it, or choose another place",
                   path.string());
}

}  // namespace genz
