#include "genz/learn/life_table.hpp"

#include <gtest/gtest.h>

namespace genz {
namespace {

using enum LifeTable::Event;

LifeTable attempts(int count, std::size_t decisions, LifeTable::Event last) {
  LifeTable table;
  for (int attempt = 0; attempt < count; ++attempt) {
    for (std::size_t age = 0; age < decisions; ++age)
      table.record(age, age + 1 == decisions ? last : none);
  }
  return table;
}

TEST(LifeTable, GivesPlainSharesWhenEveryAttemptEnds) {
  LifeTable table = attempts(5, 3, success);
  (table += attempts(2, 1, violation)) += attempts(3, 9, timeout);
  EXPECT_DOUBLE_EQ(table.share(success), 0.5);
  EXPECT_DOUBLE_EQ(table.share(violation), 0.2);
}

TEST(LifeTable, AnAttemptThatIsCutOffCountsForAsLongAsItLasted) {
  EXPECT_DOUBLE_EQ((attempts(1, 6, success) += attempts(3, 100, none)).share(success), 0.25);
  EXPECT_DOUBLE_EQ((attempts(1, 6, success) += attempts(3, 2, none)).share(success), 1);
  EXPECT_EQ(LifeTable().share(success), 0);
}

}  // namespace
}  // namespace genz
