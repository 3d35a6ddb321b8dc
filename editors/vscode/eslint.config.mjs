import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

const testCalls = { from: "package", package: "node:test", name: ["describe", "it"] };

export default defineConfig({ ignores: ["dist", "*.mjs"] }, js.configs.recommended, ts.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  rules: { "@typescript-eslint/no-floating-promises": ["error", { allowForKnownSafeCalls: [testCalls] }] },
});
