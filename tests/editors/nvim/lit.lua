-- nvim -l lit.lua NAME: the life of a lit test.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))

local scenarios = {}

local RUN = "// RUN: mlir-opt %s -split-input-file -canonicalize | FileCheck %s"
local TEST = {
  RUN,
  "",
  "func.func @first() {",
  "  return",
  "}",
  "",
  "// -----",
  "",
  "func.func @scale(%value: i32) -> i32 {",
  "  %two = arith.constant 2 : i32",
  "  %factor = arith.addi %two, %two : i32",
  "  %scaled = arith.muli %value, %factor : i32",
  "  return %scaled : i32",
  "}",
}

local questions = 0
vim.lsp.handlers["window/showMessageRequest"] = function(_, params)
  questions = questions + 1
  user.expect_words(params.message, "Run the RUN lines")
  return params.actions[1]
end

local function write(lines)
  user.open("scale.mlir")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
  vim.cmd("silent write")
end

local function run(command, words)
  user.messages = {}
  vim.cmd(command)
  user.await_message(words)
end

local function preview(words)
  vim.cmd("MlirUpdateChecks")
  user.await("the preview", function()
    return vim.wo.diff
  end)
  user.expect_words(user.text(), words)
end

local function underlined(found)
  return vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
end

function scenarios.life()
  vim.lsp.config("mlirls", { settings = { mlirls = { test = { rerunOnSave = true } } } })
  write(TEST)
  user.go_to("%two")
  preview("CHECK-LABEL")
  user.press("q")
  user.expect(user.text(), table.concat(TEST, "\n"))
  preview("CHECK-LABEL")
  user.press("<CR>")
  user.expect_words(user.text(), "arith.constant 4")
  run("MlirRunTest", "passed")

  run("%s/constant 2/constant 3/ | silent write", "failed on line")
  local failure = user.await_diagnostics(1)[1]
  user.expect(failure.code, "test-failure")
  assert(underlined(failure):find("^CHECK.*arith.constant 4"), underlined(failure))
  user.expect_words(failure.message, "arith.constant 6")
  vim.cmd("wincmd l")
  user.expect_words(vim.api.nvim_get_current_line(), "arith.constant 6")
  vim.cmd("wincmd h")
  user.go_to("@first")
  run("MlirRunChunk", "passed")

  user.go_to("%two")
  preview("arith.constant 6")
  user.press("<CR>")
  user.await_diagnostics(0)
  run("MlirRunTest", "passed")
  assert(vim.fn.search([=[CHECK.*\[\[\zs\w\+:.*arith.constant]=]) > 0)
  user.expect_words(user.hover(), "c6_i32")
  user.expect(questions, 1)
end

function scenarios.patterns()
  write({ RUN, "// CHECK: %[[SUM:.*]] = arith.constant", "// CHECK: arith.muli %{{.*}}, %[[SMU]]", unpack(TEST, 9) })
  user.expect(underlined(user.await_diagnostics(1)[1]), "SMU")
  user.go_to("SMU")
  user.take_first_code_action()
  user.await_diagnostics(0)
  vim.lsp.buf.rename("FACTOR")
  user.await("the new name", function()
    return select(2, user.text():gsub("%[%[FACTOR", "")) == 2
  end)

  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local lenses = client:request_sync("textDocument/codeLens", { textDocument = { uri = vim.uri_from_bufnr(0) } }, 60000)
  client:exec_cmd(lenses.result[1].command, { bufnr = vim.api.nvim_get_current_buf() })
  user.await_message("passed")

  vim.ui.input = function(options, answer)
    answer(options.default)
  end
  local function take_the_offer()
    vim.cmd("MlirRunPipeline")
  end
  user.expect_words(user.output_of(take_the_offer, "mlir"), "arith.constant 4")
end

function scenarios.stop()
  vim.fn.mkdir("tools/bin", "p")
  vim.fn.writefile({ "#!/bin/sh", ': > "$0.$$"', "exec sleep 600" }, "tools/bin/slow-opt")
  vim.fn.setfperm("tools/bin/slow-opt", "rwx------")
  vim.lsp.config("mlirls", { init_options = { test = { build = vim.fn.getcwd() .. "/tools" } } })
  write({ "// RUN: slow-opt %s" })
  vim.cmd("MlirRunTest")
  local pid = user.await("the program", function()
    return tonumber(vim.fn.glob("tools/bin/slow-opt.*"):match("%d+$"))
  end)
  run("MlirStopTest", "stopped")
  user.await("its end", function()
    return not vim.uv.kill(pid, 0)
  end)
  user.expect(user.messages, { "mlirls: stopped" })
end

scenarios[arg[1]]()
