#include "genz/core/alphabet.hpp"

#include <algorithm>

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"

namespace genz {

bool is_fit_name(std::string_view name) {
  const auto forbidden = [](unsigned char byte) { return byte < ' ' || byte == '"'; };
  return !name.empty() && name == trim(name) && name.size() <= 64 &&
         std::ranges::none_of(name, forbidden);
}

std::vector<Label> listed(const LabelSet& labels) {
  std::vector<Label> result;
  for (std::size_t label = 0, count = labels.count(); result.size() < count; ++label) {
    if (labels[label]) result.push_back(static_cast<Label>(label));
  }
  return result;
}

Label Alphabet::add(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (!contains(propositions_, name)) propositions_.push_back(name);
  }
  std::vector<std::string> label;
  std::ranges::copy_if(propositions_, std::back_inserter(label),
                       [&](const std::string& name) { return contains(names, name); });

  const auto index = std::ranges::find(labels_, label) - labels_.begin();
  if (index == label_limit) {
    throw InputError("a world can have at most {} different labels", label_limit);
  }
  if (index == size()) labels_.push_back(label);
  if (label.empty()) background_ = static_cast<Label>(index);
  return static_cast<Label>(index);
}

Label Alphabet::find(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    if (!contains(propositions_, name))
      throw InputError("unknown name '{}'; {}", name, suggestion(name, propositions_));
  }
  const auto within = [](const auto& some, const auto& all) {
    return std::ranges::all_of(some, [&](const std::string& name) { return contains(all, name); });
  };
  const auto found = std::ranges::find_if(
      labels_, [&](const auto& label) { return within(label, names) && within(names, label); });
  if (found == labels_.end())
    throw InputError("the label {{{}}} is not one that can occur", join(names, ", "));
  return static_cast<Label>(found - labels_.begin());
}

std::vector<std::vector<int>> Alphabet::members() const {
  std::vector<std::vector<int>> result;
  for (const std::vector<std::string>& label : labels_) {
    std::vector<int>& own = result.emplace_back();
    for (const std::string& name : label) own.push_back(index_of(name));
  }
  return result;
}

int Alphabet::index_of(const std::string& proposition) const {
  return static_cast<int>(std::ranges::find(propositions_, proposition) - propositions_.begin());
}

std::vector<Label> Alphabet::regions() const {
  return listed(background_ ? all() & ~only(*background_) : all());
}

LabelSet Alphabet::having(const std::string& proposition) const {
  LabelSet result;
  for (int label = 0; label < size(); ++label)
    result[label] = contains(labels_[label], proposition);
  return result;
}

std::string Alphabet::describe(Label label) const {
  return labels_[label].empty() ? "blank" : join(labels_[label], "+");
}

std::string Alphabet::describe(const LabelSet& labels) const {
  if (labels == all()) return "anything";
  const bool inverted = labels.count() > 3 && 2 * labels.count() > labels_.size();
  std::vector<std::string> parts;
  for (const Label label : listed(inverted ? all() & ~labels : labels))
    parts.push_back(describe(label));
  return (inverted ? "all but " : "") + join(parts, ", ");
}

}  // namespace genz
