#pragma once

// Keeps users' names as text, wherever they are written.

#include <string>
#include <string_view>

namespace stepbench {

// Valid UTF-8 on one line, with control characters spelt out as \x1b.
[[nodiscard]] std::string PrintableText(std::string_view text);

// For the content and the attributes of XML and HTML.
[[nodiscard]] std::string MarkupText(std::string_view text);

// Also for a cell of a table.
[[nodiscard]] std::string MarkdownText(std::string_view text);

// One word for a shell, quoted only if it needs to be.
[[nodiscard]] std::string ShellArgument(std::string_view text);

}  // namespace stepbench
