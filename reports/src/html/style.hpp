#pragma once

#include <string_view>

namespace stalemate::reports::html {

inline constexpr std::string_view style_sheet = R"(
:root {
  color-scheme: light dark;
  --paper: #ffffff; --card: #f5f6f8; --ink: #1b1f24; --faint: #5a636e; --rule: #d5d9df;
  --accent: #0b5cc4; --good: #17702f; --warning: #8a5a00; --bad: #c0232c;
}
@media (prefers-color-scheme: dark) {
  :root {
    --paper: #12151a; --card: #1c2128; --ink: #e4e8ee; --faint: #9aa4b1; --rule: #373e48;
    --accent: #6cb0ff; --good: #5fd07c; --warning: #e8b64c; --bad: #ff8a84;
  }
}
body { background: var(--paper); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  max-width: 72rem; margin: 1.5rem auto 3rem; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; line-height: 1.25; margin: .25rem 0 .5rem; }
h2 { font-size: 1.1rem; margin: 1.75rem 0 .5rem; }
h3 { font-size: 1rem; margin: 0; }
p { margin: .35rem 0; }
a { color: var(--accent); }
code, pre { font: 13px/1.45 ui-monospace, monospace; }
pre { background: var(--card); border-radius: 6px; margin: .5rem 0; padding: .6rem .8rem;
  white-space: pre-wrap; }
.command { user-select: all; }
.faint, th, summary { color: var(--faint); }
summary { cursor: pointer; margin: .35rem 0; }
.lines { margin: .35rem 0; padding-left: 1.2rem; white-space: pre-wrap; }
.scrolls { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; }
th { font-size: .85rem; font-weight: 500; text-align: left; white-space: nowrap; }
th, td { border-bottom: 1px solid var(--rule); padding: .25rem .75rem .25rem 0; vertical-align: top; }
.badge { border: 1px solid; border-radius: 1em; color: var(--faint); font-size: .8rem;
  font-weight: 600; padding: 0 .6em; white-space: nowrap; }
.good { color: var(--good); } .warning { color: var(--warning); } .bad { color: var(--bad); }
ins, del { color: var(--accent); text-decoration: none; }
.tiles { display: flex; flex-wrap: wrap; gap: .6rem; margin: .75rem 0; }
.tiles div { background: var(--card); border-radius: 6px; color: var(--faint); flex: 1 0 7rem;
  padding: .5rem .8rem; }
.tiles b { color: var(--ink); display: block; font-size: 1.25rem; }
article { border: 1px solid var(--rule); border-radius: 8px; margin: .75rem 0; padding: .7rem .9rem; }
.counts td:first-child { white-space: nowrap; width: 16rem; }
.counts :is(td, th):nth-child(2) { text-align: right; white-space: nowrap; width: 5rem; }
.bar { background: var(--accent); border-radius: 2px; display: block; height: .6rem; margin-top: .45rem; }
.story td:nth-child(-n+3), .scenarios td:first-child { white-space: nowrap; width: 1%; }
.story td:nth-child(2) { color: var(--faint); font-variant-numeric: tabular-nums; text-align: right; }
.records td { width: 30%; }
.mark { background: var(--faint); border-radius: 50%; color: var(--paper); display: inline-block;
  font-size: .75rem; font-weight: 600; line-height: 1.35rem; text-align: center; width: 1.35rem; }
.mark.request { background: var(--accent); } .mark.fault { background: var(--warning); }
.mark.harm { background: var(--bad); }
svg { display: block; height: auto; max-width: 32rem; width: 100%; }
svg text { fill: var(--faint); font: 11px system-ui, sans-serif; }
svg .middle { text-anchor: middle; } svg .end { text-anchor: end; }
svg .name { fill: var(--ink); } svg .message { fill: var(--accent); }
svg :is(.name, .message) { paint-order: stroke; stroke: var(--paper); stroke-width: 4; }
svg .rule { stroke: var(--rule); }
svg .path { fill: none; stroke: var(--accent); stroke-linejoin: round; stroke-width: 1.5; }
svg .curve { fill: none; stroke: var(--accent); stroke-width: 2; }
svg .band { fill: var(--warning); opacity: .2; } svg .band-name { fill: var(--warning); font-size: 11px; }
svg circle { fill: var(--faint); }
svg circle.request { fill: var(--accent); } svg circle.fault { fill: var(--warning); }
svg circle.harm { fill: var(--bad); } svg .verdict { stroke: var(--bad); stroke-dasharray: 4 3; }
svg .digit { fill: var(--paper); font-size: 11px; font-weight: 600; text-anchor: middle; }
@media (max-width: 40rem) {
  .story tr, .scenarios tr { border-bottom: 1px solid var(--rule); display: flex; flex-wrap: wrap; }
  .story td:nth-child(n), .scenarios td:nth-child(n) { border: 0; white-space: normal; width: auto; }
  .story td:last-child { flex-basis: 100%; padding-top: 0; }
  th, .counts td:first-child { white-space: normal; width: auto; }
  .counts td:last-child { width: 25%; }
}
)";

}  // namespace stalemate::reports::html
