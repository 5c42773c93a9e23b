#pragma once

#include "commands.hpp"
#include "stalemate/fuzz/files.hpp"
#include "stalemate/reports/finding_page.hpp"
#include "stalemate/reports/quoting.hpp"

namespace stalemate::cli {

/// The summary goes last, so that a folder which has one is whole.
template <class Report>
void write_report_files(const Invocation& invocation, const std::filesystem::path& folder,
                        const Report& report) {
  for (const auto& [path, text] : finding_files(report)) fuzz::write_file(folder / path, text);
  fuzz::write_file(folder / "index.html", to_html(report));
  fuzz::write_file(folder / "junit.xml", to_junit(report));
  fuzz::write_file(folder / "summary.md", to_markdown(report));
  fuzz::write_file(folder / "summary.json", to_json(report));
  (invocation.json ? invocation.err : invocation.out)
      << "report: " << reports::printable((folder / "index.html").string()) << '\n';
}

}  // namespace stalemate::cli
