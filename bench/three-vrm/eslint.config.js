import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["**/.pixi/"] },
  { files: ["bench/*.js", "bench/*/*.js", "tests/*/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["data/**/*.js", "bench/**/page/*.js", "bench/studio.js", "tests/studio/*.js"],
    languageOptions: { globals: globals.browser },
  },
];
