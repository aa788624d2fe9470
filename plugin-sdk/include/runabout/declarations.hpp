// Keeps what a plugin declares until the host is told of it.
#pragma once

#include <utility>

namespace runabout::inline sdk::detail {

/// Items of any type that has `add_to_host`, each at an address that never changes. Unlike a container for
/// each type, this compiles only the kinds of declaration that a plugin uses.
class Declarations {
 public:
  Declarations() = default;
  Declarations(const Declarations&) = delete;
  Declarations& operator=(const Declarations&) = delete;
  [[gnu::noinline]] ~Declarations() {
    while (first_) delete std::exchange(first_, first_->next);
  }

  template <typename Item, typename... Args>
  [[gnu::noinline]] Item& add(Args&&... args) {
    auto* holder = new Holder<Item>(std::forward<Args>(args)...);
    *std::exchange(end_, &holder->next) = holder;
    return holder->item;
  }

  /// In the order added.
  [[gnu::noinline]] void add_to_host() {
    for (Node* node = first_; node; node = node->next) node->add_to_host();
  }

 private:
  struct Node {
    virtual ~Node() = default;
    virtual void add_to_host() = 0;
    Node* next = nullptr;
  };

  template <typename Item>
  struct Holder final : Node {
    template <typename... Args>
    explicit Holder(Args&&... args) : item{std::forward<Args>(args)...} {}
    void add_to_host() override { item.add_to_host(); }
    Item item;
  };

  Node* first_ = nullptr;
  Node** end_ = &first_;
};

}  // namespace runabout::inline sdk::detail
