import tseslint from "typescript-eslint";

export default tseslint.config({ ignores: ["out", "eslint.config.mjs"] }, tseslint.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
});
