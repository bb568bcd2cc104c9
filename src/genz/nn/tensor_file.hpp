#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "genz/nn/network.hpp"

namespace genz {

struct Tensor {
  std::vector<std::size_t> shape;
  std::vector<float> values;
};

/// A safetensors file of 32-bit floats and of bytes. Readers throw InputError with the cause alone,
/// and leave naming the file to their callers.
struct TensorFile {
  std::map<std::string, std::string> metadata;
  std::map<std::string, Tensor> tensors;
  std::map<std::string, std::string> blobs;

  /// Skips tensors of other types. Checks the checksum, where serialize() left one.
  static TensorFile parse(std::string_view bytes);
  [[nodiscard]] std::string serialize() const;

  [[nodiscard]] const std::string& field(const std::string& key) const;
  [[nodiscard]] const Tensor& tensor(const std::string& name) const;

  /// The values of a tensor that must have this shape and be finite.
  [[nodiscard]] const std::vector<float>& values(const std::string& name,
                                                 const std::vector<std::size_t>& shape) const;

  /// Marks the file as one of ours: a "policy" or a "checkpoint".
  void set_format(const std::string& kind, int version);

  /// Refuses any other kind of file, and a version after `newest`.
  void require_format(const std::string& kind, int newest) const;

  /// Stores values that are laid out as the network's parameters, a tensor for each layer's
  /// weights and bias.
  void put(const Network& network, const std::string& prefix, std::span<const float> parameters);
  [[nodiscard]] std::vector<float> get(const Network& network, const std::string& prefix) const;
};

/// Whether there is a file that starts as safetensors files do.
bool is_tensor_file(const std::filesystem::path& path);

/// Throws InputError if the file holds weights that genz did not write, so that none replaces them.
void refuse_foreign_weights(const std::filesystem::path& path);

}  // namespace genz
