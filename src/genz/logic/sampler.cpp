#include "genz/logic/sampler.hpp"

#include <ranges>

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/logic/words.hpp"

namespace genz {

std::vector<Leg> sample_chain(const ChainShape& shape, int things, Random& random) {
  std::vector<Leg> legs(shape.depth.draw(random));
  std::vector<int> free;
  for (const Leg* last = nullptr; Leg& leg : legs) {
    free.clear();
    for (int thing = 0; thing < things; ++thing) {
      if (last == nullptr || !contains(last->reach, thing)) free.push_back(thing);
    }
    const int available = static_cast<int>(free.size());
    const int goals = std::min({shape.reach.draw(random), available, things - 1});
    const int named = std::min(goals + shape.avoid.draw(random), available);
    for (int index = 0; index < named; ++index)
      (index < goals ? leg.reach : leg.avoid).push_back(random.draw(free, index));
    last = &leg;
  }
  return legs;
}

std::vector<std::string> sample_formulas(const Alphabet& alphabet, int depth, int avoid, int count,
                                         std::uint64_t seed) {
  const std::vector<std::string>& names = alphabet.propositions();
  for (const auto& [what, value, low, high] : {std::tuple{"depth", depth, 1, 100},
                                               {"avoid", avoid, 0, label_limit},
                                               {"count", count, 1, 10'000}}) {
    if (value < low || value > high)
      throw InputError("{} must be from {} to {}, not {}", what, low, high, value);
  }
  if (names.size() < 2)
    throw InputError("sampling formulas needs a world with at least two propositions");

  Random random = Random(seed).fork(depth);
  std::vector<std::string> formulas(count);
  for (std::string& formula : formulas) {
    const std::vector<Leg> legs =
        sample_chain({{depth, depth}, {1, 1}, {0, avoid}}, static_cast<int>(names.size()), random);
    for (const Leg& leg : legs | std::views::reverse) {
      std::vector<std::string> hazards;
      for (const int hazard : leg.avoid) hazards.push_back(spell(names[hazard]));
      std::string goal = spell(names[leg.reach[0]]);
      if (!formula.empty()) goal = std::format("({} & ({}))", goal, formula);
      formula = hazards.empty()       ? "F " + goal
                : hazards.size() == 1 ? std::format("!{} U {}", hazards[0], goal)
                                      : std::format("!({}) U {}", join(hazards, " | "), goal);
    }
  }
  return formulas;
}

}  // namespace genz
