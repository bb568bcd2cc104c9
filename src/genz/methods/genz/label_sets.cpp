#include "genz/methods/genz/label_sets.hpp"

#include "genz/core/text.hpp"

namespace genz {
namespace {

constexpr float nearby_share = 0.7F;
constexpr float later_share = 0.3F;

/// How often nearly every proposition is a hazard. Those are the subgoals that a policy shies at.
constexpr float crowded_share = 0.3F;

}  // namespace

LabelSets::LabelSets(const Alphabet& alphabet, const Recipe& recipe)
    : recipe_(recipe),
      all_(alphabet.all()),
      members_(alphabet.members()),
      nearby_(alphabet.size()) {
  for (const std::string& name : alphabet.propositions()) {
    having_.push_back(alphabet.having(name));
    named_ |= having_.back();
    if (having_.back().any()) listed_.push_back(listed(having_.back()));
  }
}

// Leaving a region for open ground counts as no move. Where every label has one proposition at
// most, no goal is harder than another but for its distance, and favouring the near would only
// starve the far of practice.
void LabelSets::set_model(const LabelModel& model) {
  fragile_ = model.fragile;
  if (std::ranges::none_of(members_, [](const auto& own) { return own.size() > 1; })) return;
  for (std::size_t here = 0; here < nearby_.size(); ++here) {
    LabelSet labels;
    for (const LabelModel::Move& move : model.moves[here]) {
      labels.set(move.to);
      if (members_[move.to].size() >= members_[here].size()) continue;
      for (const LabelModel::Move& next : model.moves[move.to]) {
        if (members_[next.to].size() == members_[here].size()) labels.set(next.to);
      }
    }
    nearby_[here] = listed(labels.reset(here) & named_);
  }
}

Label LabelSets::draw_goal(Label here, Random& random) const {
  if (const std::vector<Label>& near = nearby_[here]; !near.empty() && random.chance(nearby_share))
    return near[random.below(near.size())];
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
                      : draw_reach(here, goal, random);
  // Where the two overlap, the hazard counts under `F a & G !b`, and the goal under `!b U a`.
  if ((subgoal.reach & ~subgoal.avoid).any() && random.chance(0.5F))
    subgoal.reach &= ~subgoal.avoid;
  subgoal.avoid &= ~subgoal.reach;
  subgoal.then_stays = random.chance(recipe_.stay_share) && (subgoal.reach & ~named_).none();
  if (!fragile_.empty() && !subgoal.then_stays && random.chance(later_share))
    subgoal.later = having_[fragile_[random.below(fragile_.size())]] & ~subgoal.reach;
  return subgoal;
}

LabelSet LabelSets::proposition_of(Label label, Random& random) const {
  const std::vector<int>& own = members_[label];
  return own.empty() ? only(label) : having_[own[random.below(own.size())]];
}

LabelSet LabelSets::draw_reach(Label here, Label goal, Random& random) const {
  const float form = random.uniform();
  if (form < (contains(nearby_[here], goal) ? 0.4F : 0.2F)) return only(goal);
  LabelSet reach = proposition_of(goal, random);
  if (form > 0.9F) return reach | any_proposition(random);
  // A goal that is met already teaches nothing, so more of the label is asked for until it is not.
  for (int more = form > 0.7F ? 1 : 0; more > 0 || (reach[here] && goal != here); --more) {
    const LabelSet& other = any_proposition(random);
    reach &= other[goal] ? other : ~other;
  }
  return reach;
}

/// Each part is a proposition that is now false, the negation of one that is true, or one label.
LabelSet LabelSets::draw_avoid(Label here, Random& random) const {
  LabelSet avoid;
  const bool is_crowded = random.chance(crowded_share);
  const int parts =
      is_crowded ? static_cast<int>(having_.size()) : random.below(recipe_.most_avoided + 1);
  for (int part = 0; part < parts; ++part) {
    if (const LabelSet& labels = is_crowded ? having_[part] : any_proposition(random);
        random.chance(0.15F)) {
      avoid.set(draw_goal(here, random));
    } else if (!labels[here]) {
      avoid |= labels;
    } else if (labels.count() > 1 && random.chance(0.6F)) {
      avoid |= all_ & ~labels;
    }
  }
  return avoid.reset(here);
}

}  // namespace genz
