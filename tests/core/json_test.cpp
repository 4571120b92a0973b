#include "core/io/json.h"

#include <gtest/gtest.h>

namespace stepbench {
namespace {

TEST(ParseJson, AgreesWithTheLibrary) {
  for (const char* text :
       {"3", "[]", R"({"z": {}, "a": [1, -2, 0.5, [null, {"b": true}]], "": "é"})",
        R"({"twice": 1, "between": {"twice": 2}, "twice": [3]})"}) {
    EXPECT_EQ(JsonText(ParseJson(text)), JsonText(Json::parse(text)));
  }
  const Json json = {{"bytes", Json::binary({1, 2, 3})}, {"list", {1.5, "text"}}};
  const std::vector<std::uint8_t> cbor = Json::to_cbor(json);
  EXPECT_EQ(ParseCbor(std::string(cbor.begin(), cbor.end())), json);
}

TEST(ParseJson, RefusesDamagedAndDeepText) {
  for (const char* text : {"", "[1", "{} {}", R"({"a"})", "1e999"}) {
    EXPECT_THROW((void)ParseJson(text), Json::exception) << text;
  }
  EXPECT_NO_THROW((void)ParseJson(std::string(32, '[') + std::string(32, ']')));
  EXPECT_THROW((void)ParseJson(std::string(33, '[') + std::string(33, ']')), Json::exception);
  EXPECT_THROW((void)ParseCbor(std::string(1'000'000, '\x81')), Json::exception);
}

}  // namespace
}  // namespace stepbench
