// Usage: node stylua.js --check|--fix FILE...
// StyLua's own program is in no registry with Luau built in, so this runs its WebAssembly build.

import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { Config, formatCode, LuaVersion, OutputVerification } from "@johnnymorganz/stylua";

const [mode, ...files] = process.argv.slice(2);
for (const file of files) {
  const source = readFileSync(file, "utf8");
  const config = Config.new();
  config.syntax = LuaVersion.Luau;
  const formatted = formatCode(source, config, null, OutputVerification.None);
  if (formatted === source) continue;
  if (mode === "--fix") writeFileSync(file, formatted);
  else {
    process.stderr.write(`${file} is not formatted; run .ci/luau/run --fix\n`);
    process.exitCode = 1;
  }
}
