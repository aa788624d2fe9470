#include "execution/log_file.hpp"

#include <fstream>

namespace runabout {

LogFile::LogFile(Path path) : path_(std::move(path)), start_(size()) {}

std::uintmax_t LogFile::size() const {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path_, error);
  return error ? 0 : bytes;
}

std::string LogFile::added() const {
  const std::uintmax_t end = size();
  const std::uintmax_t start = end < start_ ? 0 : start_;  // it was rotated
  if (start == end) return {};
  std::string text(std::min<std::uintmax_t>(end - start, 16 << 10), '\0');
  std::ifstream file(path_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(start)).read(text.data(), std::ssize(text));
  text.resize(file.gcount());
  return text;
}

}  // namespace runabout
