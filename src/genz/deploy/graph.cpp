#include "genz/deploy/graph.hpp"

#include <onnx/checker.h>
#include <onnx/defs/attr_proto_util.h>

#include <algorithm>

namespace genz::graph {
namespace {

// Old enough for most runtimes, and new enough to scatter by maximum.
constexpr int file_version = 8;
constexpr int operator_set = 18;

void describe(onnx::ValueInfoProto& value, const std::string& name, std::int64_t size) {
  value.set_name(name);
  onnx::TypeProto::Tensor& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(onnx::TensorProto::FLOAT);
  type.mutable_shape()->add_dim()->set_dim_value(size);
}

template <class Element>
void fill(onnx::TensorProto& tensor, const std::string& name, const std::vector<Element>& values,
          Indices shape) {
  if (shape.empty()) shape = {std::ssize(values)};
  tensor.set_name(name);
  tensor.set_data_type(std::is_integral_v<Element> ? onnx::TensorProto::INT64
                                                   : onnx::TensorProto::FLOAT);
  tensor.mutable_dims()->Add(shape.begin(), shape.end());
  tensor.set_raw_data(values.data(), values.size() * sizeof(Element));
}

}  // namespace

Model::Model() : proto_(std::make_unique<onnx::ModelProto>()) {
  proto_->set_ir_version(file_version);
  proto_->add_opset_import()->set_version(operator_set);
  proto_->set_producer_name("genz");
  proto_->mutable_graph()->set_name("policy");
}

Model::~Model() = default;

Value Model::input(const std::string& name, std::int64_t size) {
  describe(*proto_->mutable_graph()->add_input(), name, size);
  return {*this, name};
}

void Model::output(const std::string& name, std::int64_t size, const Value& value) {
  reshape(value, {size});
  proto_->mutable_graph()->mutable_node()->rbegin()->set_output(0, name);
  describe(*proto_->mutable_graph()->add_output(), name, size);
}

Value Model::constant(const std::vector<float>& values, Indices shape) {
  Value result(*this, fresh_name());
  fill(*proto_->mutable_graph()->add_initializer(), result.name, values, std::move(shape));
  return result;
}

Value Model::indices(const Indices& values, Indices shape) {
  Value result(*this, fresh_name());
  fill(*proto_->mutable_graph()->add_initializer(), result.name, values, std::move(shape));
  return result;
}

std::string Model::serialize(const std::map<std::string, std::string>& metadata) const {
  onnx::ModelProto whole = *proto_;
  for (const auto& [key, text] : metadata) {
    onnx::StringStringEntryProto& entry = *whole.add_metadata_props();
    entry.set_key(key);
    entry.set_value(text);
  }
  onnx::checker::check_model(whole, true);
  return whole.SerializeAsString();
}

Value operate(const std::string& operation, const std::vector<Value>& operands,
              const Attributes& attributes) {
  Model& model = *std::ranges::find_if(operands, &Value::model)->model;
  onnx::NodeProto& node = *model.proto_->mutable_graph()->add_node();
  node.set_op_type(operation);
  for (const Value& operand : operands)
    node.add_input(operand.model != nullptr ? operand.name : model.constant({operand.number}).name);
  for (const auto& [name, setting] : attributes) {
    *node.add_attribute() =
        std::visit([&](const auto& own) { return onnx::MakeAttribute(name, own); }, setting);
  }
  node.add_output(model.fresh_name());
  return {model, node.output(0)};
}

Value Value::operator[](const Value& indices) const {
  return operate("Gather", {*this, indices});
}
Value Value::operator[](int index) const {
  return slice(*this, index, 1);
}

Value operator+(const Value& left, const Value& right) {
  return operate("Add", {left, right});
}
Value operator-(const Value& left, const Value& right) {
  return operate("Sub", {left, right});
}
Value operator*(const Value& left, const Value& right) {
  return operate("Mul", {left, right});
}
Value operator/(const Value& left, const Value& right) {
  return operate("Div", {left, right});
}
Value operator<(const Value& left, const Value& right) {
  return to_floats(operate("Less", {left, right}));
}

Value reshape(const Value& value, const Indices& shape) {
  return operate("Reshape", {value, value.model->indices(shape)});
}

Value slice(const Value& value, int first, int count) {
  return operate("Slice",
                 {value, value.model->indices({first}), value.model->indices({first + count})});
}

Value to_floats(const Value& value) {
  return operate("Cast", {value}, {{"to", onnx::TensorProto::FLOAT}});
}

Value to_indices(const Value& value) {
  return operate("Cast", {value}, {{"to", onnx::TensorProto::INT64}});
}

Value reduce(const std::string& operation, const Value& value, int axis) {
  return operate(operation, {value, value.model->indices({axis})});
}

}  // namespace genz::graph
