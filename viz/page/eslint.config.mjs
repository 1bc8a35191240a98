import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // The scripts are joined into one and share their top-level names, which `tsc` checks.
    files: ["*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }], eqeqeq: "error" },
  },
  { files: ["tests/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
