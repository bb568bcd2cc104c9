#include <onnx/checker.h>
#include <onnx/defs/attr_proto_util.h>

#include "recording.hpp"

namespace {

using genz::graph::Recording;

// Old enough for most runtimes, and new enough to scatter by maximum.
constexpr int file_version = 8;
constexpr int operator_set = 18;

void describe(onnx::ValueInfoProto& value, const Recording::Port& port) {
  value.set_name(port.name);
  onnx::TypeProto::Tensor& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(onnx::TensorProto::FLOAT);
  type.mutable_shape()->add_dim()->set_dim_value(port.size);
}

void describe(onnx::TensorProto& tensor, const Recording::Constant& constant) {
  tensor.set_name(constant.name);
  tensor.mutable_dims()->Add(constant.shape.begin(), constant.shape.end());
  std::visit(
      [&]<class Element>(const std::vector<Element>& values) {
        tensor.set_data_type(std::is_integral_v<Element> ? onnx::TensorProto::INT64
                                                         : onnx::TensorProto::FLOAT);
        tensor.set_raw_data(values.data(), values.size() * sizeof(Element));
      },
      constant.values);
}

void describe(onnx::NodeProto& proto, const Recording::Node& node) {
  proto.set_op_type(node.operation);
  for (const std::string& input : node.inputs) proto.add_input(input);
  proto.add_output(node.output);
  for (const auto& [name, setting] : node.attributes) {
    *proto.add_attribute() =
        std::visit([&](const auto& own) { return onnx::MakeAttribute(name, own); }, setting);
  }
}

}  // namespace

void genz_write_onnx(const Recording& recording, std::string& file) {
  onnx::ModelProto model;
  model.set_ir_version(file_version);
  model.add_opset_import()->set_version(operator_set);
  model.set_producer_name("genz");
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.set_name("policy");
  for (const auto& port : recording.inputs) describe(*graph.add_input(), port);
  for (const auto& port : recording.outputs) describe(*graph.add_output(), port);
  for (const auto& constant : recording.constants) describe(*graph.add_initializer(), constant);
  for (const auto& node : recording.nodes) describe(*graph.add_node(), node);
  for (const auto& [key, text] : recording.metadata) {
    onnx::StringStringEntryProto& entry = *model.add_metadata_props();
    entry.set_key(key);
    entry.set_value(text);
  }
  onnx::checker::check_model(model, true);
  file = model.SerializeAsString();
}
