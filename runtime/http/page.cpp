#include "http/page.hpp"

#include <algorithm>
#include <csetjmp>
#include <csignal>

#include "http/nodes.hpp"
#include "http/selector.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// Null if gumbo fails one of its own assertions, as it does on some SVG and MathML inside tables. Jumping
/// out of it is safe, since it is plain C and all that it allocates is in the arena.
const GumboNode* parse(const std::string& html, std::pmr::memory_resource& arena) {
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;  // keeping them costs the square of the nesting
  options.userdata = &arena;
  options.allocator = [](void* memory, std::size_t size) {
    return static_cast<std::pmr::memory_resource*>(memory)->allocate(size);
  };
  options.deallocator = [](void*, void*) {};

  static sigjmp_buf rescue;
  struct sigaction jump{};
  struct sigaction usual{};
  jump.sa_handler = [](int) { siglongjmp(rescue, 1); };
  ::sigaction(SIGABRT, &jump, &usual);
  const GumboNode* volatile root = nullptr;
  if (sigsetjmp(rescue, 1) == 0) root = gumbo_parse_with_options(&options, html.data(), html.size())->root;
  ::sigaction(SIGABRT, &usual, nullptr);
  return root;
}

/// Renames <svg> and <math>, in place, to tags that mean nothing to the parser.
void defuse_foreign_elements(std::string& html) {
  const std::string lowered = lower_case(html);
  for (const std::string_view tag : {"<svg", "</svg", "<math", "</math"}) {
    for (auto at = lowered.find(tag); at != std::string::npos; at = lowered.find(tag, at + 1))
      html[at + tag.size() - 1] = '_';
  }
}

bool is_hidden(const GumboNode& text) {
  // Far enough for any page that people write, and no deep one can make it slow.
  const GumboNode* node = text.parent;
  for (int depth = 0; depth < 32 && node && node->type == GUMBO_NODE_ELEMENT; ++depth, node = node->parent) {
    if (is(*node, GUMBO_TAG_SCRIPT) || is(*node, GUMBO_TAG_STYLE) || is(*node, GUMBO_TAG_NOSCRIPT) ||
        attribute_of(*node, "hidden"))
      return true;
  }
  return false;
}

}  // namespace

Page::Page(std::string html) : html_(std::move(html)) {
  if (html_.size() > max_page_bytes) {
    throw input_error("too_large", "the page is larger than the limit of {} MiB for reading HTML",
                      max_page_bytes >> 20);
  }
  const Node* root = parse(html_, arena_);
  if (!root) defuse_foreign_elements(html_);
  if (!root) root = parse(html_, arena_);
  if (!root)
    throw input_error("bad_page", "the HTML parser gave up on the page; read it with body() instead");
  for (const Node* node : nodes_from(*root)) {
    if (node->type == GUMBO_NODE_ELEMENT) elements_.push_back(node);
    if (is(*node, GUMBO_TAG_FORM)) forms_.push_back(node);
    for (const GumboTag tag : {GUMBO_TAG_INPUT, GUMBO_TAG_BUTTON, GUMBO_TAG_SELECT, GUMBO_TAG_TEXTAREA}) {
      if (is(*node, tag)) controls_.push_back(node);
    }
  }
}

std::string Page::visible_text() const {
  std::string text;
  for (const Node* node : nodes_from(*elements_.front())) {
    if (node->type == GUMBO_NODE_TEXT && !is_hidden(*node)) text.append(node->v.text.text) += ' ';
  }
  return text;
}

std::vector<std::string> Page::select(std::string_view selector, const std::string& attribute) const {
  const Selector wanted(selector);
  std::vector<std::string> found;
  for (const Node* element : elements_) {
    if (!wanted.matches(*element)) continue;
    if (attribute.empty()) {
      found.push_back(fold_space(text_of(*element)));
    } else if (const char* value = attribute_of(*element, attribute.c_str())) {
      found.emplace_back(value);
    }
  }
  return found;
}

std::vector<Form> Page::forms(std::string_view selector) const {
  const Selector wanted(selector);
  const std::vector<std::string> bases = select("base", "href");
  std::vector<const Node*> owners;
  std::vector<Form> read;
  for (const Node* element : elements_) {
    const Node* owner = wanted.matches(*element) ? owner_of(*element) : nullptr;
    if (!owner || std::ranges::find(owners, owner) != owners.end()) continue;
    owners.push_back(owner);
    std::vector<const Node*> owned = controls_;
    std::erase_if(owned, [&](const Node* control) { return owner_of(*control) != owner; });
    read.push_back(read_form(*owner, owned, element));
    read.back().base = bases.empty() ? "" : bases.front();
  }
  return read;
}

const Page::Node* Page::owner_of(const Node& element) const {
  if (const char* id = attribute_of(element, "form")) {
    const auto named =
        std::ranges::find(forms_, id, [](const Node* form) { return attribute_or(*form, "id"); });
    return named == forms_.end() || *id == '\0' ? nullptr : *named;
  }
  for (const Node* node = &element; node; node = node->parent) {
    if (is(*node, GUMBO_TAG_FORM)) return node;
  }
  // In <table><form>, the form is left empty, yet owns the controls up to its end tag.
  const auto start_of = [](const Node* node) { return node->v.element.start_pos.offset; };
  const auto after = std::ranges::lower_bound(forms_, start_of(&element), {}, start_of);
  if (after == forms_.begin()) return nullptr;
  const auto before = after - 1;
  const std::string between =
      lower_case(html_.substr(start_of(*before), start_of(&element) - start_of(*before)));
  return between.find("</form") == std::string::npos ? *before : nullptr;
}

std::optional<Charset> Page::meta_charset() const {
  for (const Node* element : elements_) {
    if (!is(*element, GUMBO_TAG_META)) continue;
    std::optional<Charset> charset = Charset::named(attribute_or(*element, "charset"));
    if (!charset && equal_ignoring_case(attribute_or(*element, "http-equiv"), "content-type"))
      charset = Charset::of_type(attribute_or(*element, "content"));
    if (charset) return charset->ascii_compatible();
  }
  return std::nullopt;
}

bool is_html(const Fields& headers) {
  const std::string* type = find_header(headers, "Content-Type");
  return type && lower_case(*type).find("html") != std::string::npos;
}

Charset charset_of(std::string_view body, const Fields& headers) {
  const std::string* header = find_header(headers, "Content-Type");
  const std::string type = header ? lower_case(*header) : "";
  const bool may_be_html = !header || is_html(headers);
  if (!may_be_html && !type.starts_with("text/")) return {};
  if (const auto marked = Charset::of_byte_order_mark(body)) return *marked;
  if (const auto declared = Charset::of_type(type)) return *declared;

  // Only as much is parsed as could hold a declaration.
  const std::string start = lower_case(body.substr(0, may_be_html ? 65536 : 0));
  if (const auto last = start.rfind("charset"); last != std::string::npos) {
    const auto tag_end = std::min(start.find('>', last), start.size());
    if (const auto declared = Page(start.substr(0, tag_end + 1)).meta_charset()) return *declared;
  }
  return Charset::guess(body);
}

std::string text_of(const Response& response) {
  return charset_of(response.body, response.headers).decode(response.body);
}

}  // namespace runabout
