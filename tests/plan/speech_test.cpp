#include "baolero/plan/speech.hpp"

#include "baolero/plan/reading.hpp"
#include "plans.hpp"

namespace baolero::test {
namespace {

std::vector<std::string> captions_of(std::string_view words) {
  std::vector<std::string> texts;
  for (const Utterance& utterance : split_speech(words)) texts.push_back(utterance.text);
  return texts;
}

float openness(const FaceWeights& mouth) {
  float sum = 0;
  for (const Face face : all_faces) sum += mouth[face];
  return sum;
}

/// What a lip reader sees: each wide shape in turn, and "-" where the lips close between two.
std::string lip_read(std::string_view words) {
  const std::vector<Utterance> lines = split_speech(words);
  const Mouthing mouthing(lines);
  std::string seen;
  std::string_view last;
  for (int step = 0; step < 200 * (lines.back().start_s + lines.back().duration_s); ++step) {
    const FaceWeights mouth = mouthing.at(step / 200.f);
    std::string_view now = openness(mouth) == 0 ? "-" : "";
    for (const Face face : all_faces)
      if (mouth[face] > 0.6f) now = face_name(face);
    if (!now.empty() && now != last) seen += std::string(now) + " ";
    last = now;
  }
  return seen.size() > 4 ? seen.substr(2, seen.size() - 5) : "";
}

TEST(Speech, EachSentenceIsACaption) {
  EXPECT_THAT(captions_of("Hello, Mr. Li! It costs 3.50. \"Really?\" Yes.\nBye"),
              ElementsAre("Hello, Mr. Li!", "It costs 3.50.", "\"Really?\"", "Yes.", "Bye"));
  EXPECT_THAT(captions_of("好久不见，抱一个！😊 他说：“走吧。”好"),
              ElementsAre("好久不见，抱一个！😊", "他说：“走吧。”", "好"));
  EXPECT_THAT(captions_of(" \n\t\x1b\u3000 "), IsEmpty());
}

TEST(Speech, ALongSentenceIsCutAtItsCommasOrElseEvenlyBetweenWords) {
  EXPECT_THAT(captions_of("When the rain stopped, we walked down to the old harbour together."),
              ElementsAre("When the rain stopped,", "we walked down to the old harbour together."));
  EXPECT_THAT(captions_of("雨停了以后，我们一起沿着小路走到了海边那座很老的灯塔下面。"),
              ElementsAre("雨停了以后，", "我们一起沿着小路走到了海边那座很老的灯塔下面。"));
  EXPECT_THAT(captions_of(repeated("朋友", 15)),
              testing::UnorderedElementsAre(repeated("朋友", 7), repeated("朋友", 8)));
}

TEST(Speech, NothingIsLostOrSplitFromALongText) {
  for (const std::string piece : {"a", "字", "👨‍👩‍👧", "。", "e\u0301"}) {
    std::string joined;
    float end_s = 0;
    for (const Utterance& line : split_speech(repeated(piece, 500))) {
      const int count = static_cast<int>(line.text.size() / piece.size());
      EXPECT_EQ(line.text, repeated(piece, count));
      EXPECT_LE(count, 52);
      EXPECT_GE(line.start_s, end_s);
      end_s = line.start_s + line.duration_s;
      joined += line.text;
    }
    EXPECT_EQ(joined, repeated(piece, 500));
  }
}

TEST(Speech, ItGoesAtATalkingPace) {
  const auto duration_s = [](std::string_view words) {
    return split_speech(words).at(0).duration_s;
  };
  // Ten syllables each, at between three and five a second.
  EXPECT_NEAR(duration_s("谢谢你将这本书借给我"), 2.7, 0.6);
  EXPECT_NEAR(duration_s("Thank you for lending me your umbrella"), 2.7, 0.6);
  EXPECT_GT(duration_s("我们赢了，击个掌"), duration_s("我们赢了击个掌") + 0.2f);
  EXPECT_GE(duration_s("👍"), 1);
  EXPECT_EQ(split_speech("\nHi").at(0).start_s, 0);
}

TEST(Mouthing, EnglishIsReadFromItsSpelling) {
  EXPECT_EQ(lip_read("Papa, see the blue moon"), "aa - aa - ih - ou - ou");
  EXPECT_EQ(lip_read("I’m home"), "aa - oh");
  EXPECT_EQ(lip_read("take my phone"), "ee - aa oh");
  EXPECT_EQ(lip_read("naïve 2"), lip_read("NAIVE two"));
}

TEST(Mouthing, ChineseIsReadFromItsPinyin) {
  EXPECT_EQ(lip_read("妈妈"), "aa - aa");
  EXPECT_EQ(lip_read("谢谢你，我不哭"), "ee ee ih - oh - ou ou");
  EXPECT_EQ(lip_read("謝謝媽媽"), lip_read("谢谢妈妈"));
  EXPECT_EQ(lip_read("我8点"), lip_read("我八点"));
}

TEST(Mouthing, PinyinIsReadAsChineseIs) {
  for (const char* pinyin : {"xiè xie nǐ", "xie4xie5 ni3", "Xiexie ni"})
    EXPECT_EQ(lip_read(pinyin), lip_read("谢谢你")) << pinyin;
  for (const char* english : {"he can see me", "Taxi!", "café", "a duo sang well"})
    EXPECT_EQ(language_of(english), Language::english) << english;
}

TEST(Mouthing, KanaAreReadAMoraAtATime) {
  EXPECT_EQ(lip_read("さくら"), "aa ou aa");
  EXPECT_EQ(lip_read("きょうと"), "oh oh");
  EXPECT_EQ(lip_read("せんせい"), "ee ee");
  EXPECT_EQ(lip_read("さんぽ"), "aa - oh");
  EXPECT_EQ(lip_read("ｺｰﾋｰ ファン"), "oh ih aa");
  const auto morae = [](std::string_view kana) {
    const float none_s = pace_letters("").utterance_s;
    return (pace_letters(kana).utterance_s - none_s) / (pace_letters("あ").utterance_s - none_s);
  };
  for (const char* word : {"とうきょう", "コーヒー", "がっこう", "ちゃんぽん", "パーティー"})
    EXPECT_NEAR(morae(word), 4, 1e-3) << word;
  EXPECT_EQ(lip_read("人々"), lip_read("人人"));
}

TEST(Mouthing, OtherScriptsMoveItAndEmojiDoNot) {
  EXPECT_EQ(lip_read("Мама"), "aa - aa");
  EXPECT_EQ(lip_read("😀 !"), "");
}

TEST(Mouthing, ItIsSmoothAndClosedOutsideItsLines) {
  const std::vector<Utterance> lines{{"Maybe tomorrow, Bob", 3, 2}, {"", 0, 0}, {"爸爸好", 1, 9}};
  const Mouthing mouthing(lines);
  float most = 0;
  for (int ms = 0; ms < 7000; ++ms) {
    const FaceWeights mouth = mouthing.at(ms / 1000.f);
    const FaceWeights next = mouthing.at((ms + 1) / 1000.f);
    for (const Face face : all_faces) {
      ASSERT_GE(mouth[face], 0);
      ASSERT_NEAR(mouth[face], next[face], 0.025f) << ms;
      ASSERT_TRUE(mouth[face] == 0 || group_of(face) == FaceGroup::mouth);
    }
    const bool silent = ms <= 1000 || (ms > 2500 && ms <= 3000) || ms >= 5000;
    ASSERT_LE(openness(mouth), silent ? 0 : 1) << ms;
    most = std::max(most, openness(mouth));
  }
  EXPECT_GT(most, 0.8f);
  EXPECT_EQ(Mouthing({}).at(0), FaceWeights{});
}

TEST(Mouthing, ALineWithTooLittleTimeIsSaidFaster) {
  const std::vector<Utterance> lines{{"一一一一一一一啊", 0, 5}, {"🙂", 1, 1}};
  const Mouthing mouthing(lines);
  EXPECT_GT(mouthing.at(0.81f)[Face::aa], 0.6f);
  EXPECT_EQ(openness(mouthing.at(1.05f)), 0);
}

}  // namespace
}  // namespace baolero::test
