import { defineConfig } from "eslint/config";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["dist", "eslint.config.js"] }, typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  plugins: { "import-x": importX },
  settings: { "import-x/extensions": [".ts"], "import-x/resolver-next": [createNodeResolver({ extensions: [".ts"] })] },
  rules: {
    // In a circle of imports, one file runs before another whose constants it may need.
    "import-x/no-cycle": ["error", { ignoreExternal: true }],
    "@typescript-eslint/no-floating-promises": ["error", { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] }],
    // These properties parse strings as HTML, which would let a user's text run as script.
    "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }, { property: "insertAdjacentHTML" }],
  },
});
