// Run from the top of the repository, as .ci/pages does.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["src/*/page/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Players' text must stay text." })),
      ],
    },
  },
  // These files are served as one script, and the type checker sees what they share.
  { files: ["src/web/page/*.js"], rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] } },
  { files: ["tests/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
