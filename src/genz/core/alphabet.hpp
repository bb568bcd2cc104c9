#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace genz {

inline constexpr int label_limit = 256;

/// A set of propositions that can be true together, named by its index in an Alphabet.
using Label = std::uint8_t;
using LabelSet = std::bitset<label_limit>;

inline LabelSet only(Label label) {
  return LabelSet().set(label);
}

inline LabelSet first_labels(int count) {
  return ~LabelSet() >> (label_limit - count);
}

/// The lowest of a set that is not empty.
inline Label first_of(const LabelSet& labels) {
  Label label = 0;
  while (!labels[label]) ++label;
  return label;
}

/// In rising order.
std::vector<Label> listed(const LabelSet& labels);

inline constexpr std::string_view name_rule =
    "a name must have 1 to 64 bytes, with no double quote, control character or space at either "
    "end";

bool is_fit_name(std::string_view name);

/// A world's propositions and the labels that it can produce.
///
/// Everything downstream works on these labels, whose number grows with the world's regions, and
/// never on the subsets of its propositions.
class Alphabet {
 public:
  Alphabet() = default;

  /// Starts with these propositions, in this order, and no label.
  explicit Alphabet(std::vector<std::string> propositions)
      : propositions_(std::move(propositions)) {}

  /// Declares the label made of `names`, and any of them that is new. Repeats are harmless.
  Label add(const std::vector<std::string>& names);

  /// The label in which exactly `names` are true. Throws InputError if there is none.
  [[nodiscard]] Label find(const std::vector<std::string>& names) const;

  [[nodiscard]] int size() const { return static_cast<int>(labels_.size()); }
  [[nodiscard]] const std::vector<std::string>& propositions() const { return propositions_; }

  /// The propositions that are true in `label`, in the order of their declaration.
  [[nodiscard]] const std::vector<std::string>& names(Label label) const { return labels_[label]; }
  [[nodiscard]] const std::vector<std::vector<std::string>>& labels() const { return labels_; }

  /// For every label, the indices of its true propositions.
  [[nodiscard]] std::vector<std::vector<int>> members() const;

  [[nodiscard]] int index_of(const std::string& proposition) const;

  /// The label in which nothing is true, if the world has it.
  [[nodiscard]] std::optional<Label> background() const { return background_; }

  /// Every label but the background.
  [[nodiscard]] std::vector<Label> regions() const;

  [[nodiscard]] LabelSet all() const { return first_labels(size()); }

  /// The labels in which `proposition` is true.
  [[nodiscard]] LabelSet having(const std::string& proposition) const;

  /// For people: "blue", "blue+green", or "blank".
  [[nodiscard]] std::string describe(Label label) const;

  /// For people: "blue, green", or "all but blue" where that is shorter.
  [[nodiscard]] std::string describe(const LabelSet& labels) const;

 private:
  std::vector<std::string> propositions_;
  std::vector<std::vector<std::string>> labels_;
  std::optional<Label> background_;
};

}  // namespace genz
