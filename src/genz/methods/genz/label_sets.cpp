#include "genz/methods/genz/label_sets.hpp"

namespace genz {
namespace {

constexpr float pair_share = 0.3F;

}  // namespace

LabelSets::LabelSets(const Alphabet& alphabet, const Recipe& recipe)
    : recipe_(recipe), all_(alphabet.all()), members_(alphabet.members()) {
  for (const std::string& name : alphabet.propositions()) {
    having_.push_back(alphabet.having(name));
    named_ |= having_.back();
    if (having_.back().any()) listed_.push_back(listed(having_.back()));
  }
}

Label LabelSets::draw_goal(Label here, Random& random) const {
  const auto draw_one = [&] {
    const std::vector<Label>& labels = listed_[random.below(listed_.size())];
    return labels[random.below(labels.size())];
  };
  const Label first = draw_one();
  return first == here ? draw_one() : first;
}

Subgoal LabelSets::draw(Label here, Label goal, Random& random) const {
  const bool is_inside = !members_[here].empty();
  if (random.chance(recipe_.stay_share * (is_inside ? 1 : 0.1F)))
    return {.avoid = all_ & ~(random.chance(0.5F) ? only(here) : proposition_of(here, random))};

  Subgoal subgoal{.avoid = draw_avoid(here, random)};
  if (random.chance(recipe_.idle_share)) return subgoal;
  subgoal.reach = is_inside && random.chance(recipe_.leave_share)
                      ? all_ & ~proposition_of(here, random)
                      : draw_reach(goal, random);
  // Where the two overlap, the hazard counts under `F a & G !b`, and the goal under `!b U a`.
  if ((subgoal.reach & ~subgoal.avoid).any() && random.chance(0.5F))
    subgoal.reach &= ~subgoal.avoid;
  subgoal.avoid &= ~subgoal.reach;
  subgoal.then_stays = random.chance(recipe_.stay_share) && (subgoal.reach & ~named_).none();
  if (!fragile.empty() && !subgoal.then_stays && random.chance(pair_share))
    subgoal.later = fragile[random.below(fragile.size())] & ~subgoal.reach;
  return subgoal;
}

LabelSet LabelSets::proposition_of(Label label, Random& random) const {
  const std::vector<int>& own = members_[label];
  return own.empty() ? only(label) : having_[own[random.below(own.size())]];
}

LabelSet LabelSets::draw_reach(Label goal, Random& random) const {
  const float form = random.uniform();
  if (form < 0.2F) return only(goal);
  const LabelSet own = proposition_of(goal, random);
  if (form < 0.7F) return own;
  const LabelSet& other = any_proposition(random);
  if (form < 0.9F) return own & (other[goal] ? other : ~other);
  return own | other;
}

/// Each part is a proposition that is now false, the negation of one that is true, or one label.
LabelSet LabelSets::draw_avoid(Label here, Random& random) const {
  LabelSet avoid;
  const int parts = random.chance(0.1F) ? static_cast<int>(having_.size())
                                        : random.below(recipe_.most_avoided + 1);
  for (int part = 0; part < parts; ++part) {
    if (const LabelSet& labels = any_proposition(random); random.chance(0.15F)) {
      avoid.set(draw_goal(here, random));
    } else if (!labels[here]) {
      avoid |= labels;
    } else if (labels.count() > 1 && random.chance(0.3F)) {
      avoid |= all_ & ~labels;
    }
  }
  return avoid.reset(here);
}

}  // namespace genz
