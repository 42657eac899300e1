#include "terminal.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <indicators/progress_bar.hpp>
#include <iostream>
#include <utility>

#include "baolero/core/text.hpp"
#include "baolero/platform/process.hpp"

namespace baolero::cli {
namespace {

using namespace std::chrono_literals;

std::string describe(double share, std::chrono::duration<double> spent) {
  if (share <= 0) return "";
  const long left_s = std::lround(std::ceil(spent.count() * (1 - share) / share));
  return std::format("{:3.0f}%, {}:{:02} left", 100 * share, left_s / 60, left_s % 60);
}

}  // namespace

Terminal::Terminal() : interactive_(errors_go_to_terminal()) {}

Terminal::~Terminal() { clear_bar(); }

void Terminal::progress(std::string_view step, double done, double total) {
  namespace option = indicators::option;
  const auto now = Clock::now();
  if (step != step_) {
    step_ = step;
    began_ = shown_ = now;
  }
  if (now - shown_ < (interactive_ ? 100ms : 10s)) return;
  shown_ = now;
  // A bar that reaches its end would leave a line behind.
  const double share = total > 0 ? std::clamp(done / total, 0., 0.99) : 0;
  const std::string status = describe(share, now - began_);
  if (!interactive_) {
    std::cerr << step_ << ": " << status << '\n';
    return;
  }
  if (!bar_)
    bar_ =
        std::make_unique<indicators::ProgressBar>(option::BarWidth{24}, option::Stream{std::cerr});
  bar_->set_option(option::PrefixText{std::format("{:<19}", step_)});
  bar_->set_option(option::PostfixText{std::format("{:<18}", status)});
  bar_->set_progress(static_cast<std::size_t>(100 * share));
}

void Terminal::status(std::string_view line) {
  if (interactive_) {
    // With wrapping off, a line that is too long for the terminal cannot scroll it.
    std::cerr << "\r\033[K\033[?7l" << line << "\033[?7h";
    shows_status_ = true;
    return;
  }
  const auto now = Clock::now();
  if (began_ == Clock::time_point()) began_ = now;
  if (now - began_ > 10s && now - shown_ < 10s) return;
  shown_ = now;
  std::cerr << line << '\n';
}

void Terminal::say(std::string_view label, std::string_view text) {
  clear_bar();
  std::cerr << label << printable(text, '?') << '\n';
}

void Terminal::report(const Error& error) {
  say("error: ", error.message);
  if (!error.hint.empty()) say("       ", error.hint);
}

void Terminal::clear_bar() {
  if (std::exchange(shows_status_, false) || bar_) std::cerr << "\r\033[K";
  bar_.reset();
}

}  // namespace baolero::cli
