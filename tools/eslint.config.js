import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["src/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // Users' text must never be read as markup.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  { files: ["web/**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // Linted from the repository's root, since eslint looks only below the folder that it runs in.
  { files: ["tests/docs/*.mjs"], languageOptions: { globals: globals.node } },
];
