#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace genz::graph {

using Indices = std::vector<std::int64_t>;
using Attributes = std::map<std::string, std::variant<std::int64_t, std::string>>;

/// An ONNX model as plain data.
struct Recording {
  struct Port {
    std::string name;
    std::int64_t size;
  };

  struct Constant {
    std::string name;
    std::variant<std::vector<float>, Indices> values;
    Indices shape;
  };

  struct Node {
    std::string operation;
    std::vector<std::string> inputs;
    std::string output;
    Attributes attributes;
  };

  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<Constant> constants;
  std::vector<Node> nodes;
  std::map<std::string, std::string> metadata;
};

}  // namespace genz::graph

/// Writes the model's file, and throws if ONNX's own checker finds fault with it. This is the one
/// function of a module that only export loads, since ONNX's eighty libraries take 8 ms to start.
extern "C" __attribute__((visibility("default"))) void genz_write_onnx(
    const genz::graph::Recording& recording, std::string& file);
