#include "search/explorer.hpp"

#include "search/shuffle.hpp"

namespace runabout {

struct Explorer::Knowledge {
  const Roster& roster;
};

Explorer::Explorer(const Roster& roster, const Sight&, std::int64_t) : knowledge_(new Knowledge{roster}) {}
Explorer::~Explorer() = default;
std::unique_ptr<Chooser> Explorer::chooser(std::int64_t seed) {
  return shuffle_chooser(knowledge_->roster, seed, {});
}
void Explorer::conclude(const Outcome&) {}

}  // namespace runabout
