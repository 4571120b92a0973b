#include "reports/pages/escape.h"

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/format.h>

#include "core/io/json.h"

namespace stepbench {
namespace {

// The bytes of a first character that a terminal would obey or XML forbids; else 0.
std::size_t UnprintableBytes(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first == 0xc2 && static_cast<unsigned char>(text.at(1)) < 0xa0) {
    return 2;
  }
  if (text.starts_with("\xef\xbf\xbe") || text.starts_with("\xef\xbf\xbf")) {
    return 3;
  }
  return first < 0x20 || first == 0x7f ? 1 : 0;
}

std::string HexBytes(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) {
    hex += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return hex;
}

std::string WithLetters(std::string_view text, const auto& replacement) {
  std::string result;
  for (const char letter : text) {
    result += replacement(letter);
  }
  return result;
}

std::string EntityOrLetter(char letter) {
  static const std::map<char, std::string> entities = {
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}};
  return entities.contains(letter) ? entities.at(letter) : std::string(1, letter);
}

bool IsAmong(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

}  // namespace

std::string PrintableText(std::string_view text) {
  const auto valid = Json::parse(JsonText(Json(text))).get<std::string>();
  std::string printable;
  for (std::string_view rest = valid; !rest.empty();) {
    const std::size_t bytes = UnprintableBytes(rest);
    printable += bytes > 0 ? HexBytes(rest.substr(0, bytes)) : std::string(1, rest.front());
    rest.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return printable;
}

std::string MarkupText(std::string_view text) {
  return WithLetters(PrintableText(text), EntityOrLetter);
}

std::string MarkdownText(std::string_view text) {
  return WithLetters(PrintableText(text), [](char letter) {
    if (IsAmong(letter, "&<>")) {
      return EntityOrLetter(letter);
    }
    if (letter == '@') {
      return std::string("@&#8203;");  // A backslash would not stop it from mentioning somebody.
    }
    return std::string(IsAmong(letter, "\\`*_[]|~#!$") ? "\\" : "") + letter;
  });
}

std::string ShellArgument(std::string_view text) {
  const auto plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || IsAmong(letter, "-_./");
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) {
    return std::string(text);
  }
  if (PrintableText(text) != text) {
    return fmt::format("$'{}'", WithLetters(text, [&](char letter) {
                         return plain(letter) ? std::string(1, letter) : HexBytes({&letter, 1});
                       }));
  }
  return fmt::format("'{}'", WithLetters(text, [](char letter) {
                       return letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
                     }));
}

}  // namespace stepbench
