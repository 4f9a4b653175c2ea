import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "out/", ".venv/"] },
  js.configs.recommended,
  { files: ["crates/**", "web/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "web/assemble.js", "benchmarks/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
