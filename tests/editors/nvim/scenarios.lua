-- nvim -l scenarios.lua NAME [JSON], in a folder that holds a copy of ../files.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))

local scenarios = {}

local function command(line)
  return function()
    vim.cmd(line)
  end
end

local function health_report()
  vim.cmd("checkhealth mlirls")
  user.await("the report", function()
    return vim.bo.filetype == "checkhealth"
  end)
  return user.text()
end

function scenarios.mend(mistake)
  user.open(mistake.file)
  local found = user.await_diagnostics(1)[1]
  user.expect({ found.code, found.severity }, { mistake.code, vim.diagnostic.severity.ERROR })
  user.expect(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {}), { mistake.wrong })
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  user.expect_words(user.hover(), mistake.hover)
  user.take_first_code_action()
  user.await_diagnostics(0)
  user.expect_words(user.text(), mistake.mended)
  user.press("u")
  user.await_diagnostics(1)
end

function scenarios.typing()
  user.open("chunks.mlir")
  user.go_to("%sum : i32")
  user.expect(vim.fn.expand("<cword>"), "%sum")
  user.press("ciw%sun<Esc>")
  user.expect_words(user.await_diagnostics(1)[1].message, "did you mean '%sum'")
  user.press("gcc")
  user.expect(vim.api.nvim_get_current_line(), "  // return %sun : i32")
end

function scenarios.large_file()
  local function functions(indent, last_operand)
    local lines = {}
    for n = 1, 3000 do
      local operand, comment = n == 3000 and last_operand or "%a", n % 99 == 0 and "é" or "e"
      vim.list_extend(lines, {
        ("func.func @f%d(%%a: i32) -> i32 {"):format(n),
        ("%s%%sum%d = arith.addi %%a, %s : i32 // %s"):format(indent, n, operand, comment),
        ("%sreturn %%sum%d : i32"):format(indent, n),
        "}",
      })
    end
    return lines
  end
  vim.fn.writefile(functions("", "%b"), "large.mlir")
  user.open("large.mlir")
  user.go_to("%sum1500")
  user.expect_words(user.hover(), "i32")
  user.expect(user.await_diagnostics(1)[1].lnum, 11997)
  user.go_to("%b")
  user.press("lra")
  user.await_diagnostics(0)
  vim.lsp.buf.format({ timeout_ms = 60000 })
  assert(user.text() == table.concat(functions("  ", "%a"), "\n"), "it is not formatted")
end

function scenarios.signature_help()
  user.open("chunks.mlir")
  user.go_to("return %sum")
  user.press("O%product = arith.muli %two, <Esc>")
  vim.lsp.buf.signature_help()
  local popup = user.await_popup()
  local marks = vim.api.nvim_buf_get_extmarks(popup, -1, 0, -1, { details = true })
  local _, row, column, mark = unpack(vim.iter(marks):find(function(each)
    return each[4].hl_group == "LspSignatureActiveParameter"
  end))
  user.expect(vim.api.nvim_buf_get_text(popup, row, column, mark.end_row, mark.end_col, {}), { "%rhs" })
end

function scenarios.completion()
  local editor = user.in_another_neovim("typing.mlir")
  editor.type("o%a = arith.constant 1 : i<C-x><C-o>")
  editor.offers("i1")
  editor.type("4<CR>%b = arith.constant 1.0 : f<C-x><C-o>")
  editor.offers("f32")
  editor.type("32<CR>%c = arit<C-x><C-o>")
  editor.offers("arith")
  editor.type("<C-n><C-y>")
  editor.offers("arith.addf")
  editor.type("<C-n><C-y>")
  editor.shows("%c = arith.addf %lhs, %rhs : type")
  editor.type("%<C-x><C-o>")
  editor.offers("%b")
  editor.shows("%a = arith.constant 1 : i4\n%b = arith.constant 1.0 : f32\n")
  editor.quit()
end

function scenarios.kinds_of_file()
  vim.lsp.config("mlirls", { settings = { mlirls = { extensions = { ".air" } } } })
  vim.uv.fs_copyfile("kernel.ttir", "kernel.ttgir")
  for _, name in ipairs({ "kernel.ttir", "kernel.ttgir", "flang.fir", "kernel.air" }) do
    user.open(name)
    user.expect_words(user.await_diagnostics(1)[1].message, "%absent")
  end
  vim.fn.writefile({ "", "FIRRTL version 4.0.0", "circuit Top :" }, "top.fir")
  vim.cmd.edit("top.fir")
  user.expect(vim.bo.filetype, "firrtl")
end

function scenarios.settings()
  vim.lsp.config("mlirls", { settings = { mlirls = { severity = { ["llvm-constant"] = "hint" }, opt = { args = {} } } } })
  user.open("emoji-llvm.mlir")
  user.await("a hint", function()
    return vim.diagnostic.count(0)[vim.diagnostic.severity.HINT]
  end)
  user.expect(user.messages, {})
end

function scenarios.pass_changes()
  user.open("dump.mlir")
  user.go_to("return %arg0")
  for _, action in ipairs({ command("MlirShowPassChanges"), user.take_first_code_action }) do
    user.expect_words(user.output_of(action, "diff"), "\n-  %0 = arith.addi")
    user.press("q")
    user.expect(vim.fn.expand("%"), "dump.mlir")
  end
  user.expect_words(user.output_of(command("MlirComparePass"), ""), "return %arg0")
  vim.cmd.wincmd("h")
  user.expect_words(user.text(), "arith.addi")
  user.expect({ vim.wo.diff, vim.fn.winnr("$") }, { true, 2 })
  user.press("q")
  user.expect({ vim.fn.expand("%"), vim.wo.diff }, { "dump.mlir", false })
end

function scenarios.pipeline()
  user.open("chunks.mlir")
  user.go_to("arith.addi")
  vim.cmd("MlirRunPipeline no-such-pass")
  user.await_message("no-such-pass")
  local folded = user.output_of(command("MlirRunPipeline canonicalize, cse"), "mlir")
  user.expect_words(folded, "arith.constant 4 : i32")
  assert(not folded:find("@first"), "the other chunk was sent too")
  user.expect_words(user.output_of(command("MlirShowGeneric"), "mlir"), '"arith.constant"() <{value = 4 : i32}>')
end

function scenarios.bytecode()
  user.open("chunks.mlir")
  vim.cmd("write out.mlirbc")
  user.expect(vim.fn.readblob("out.mlirbc", 0, 4), "ML\239R")
  vim.cmd("edit out.mlirbc")
  user.expect({ vim.bo.filetype, vim.bo.modified }, { "mlir", false })
  vim.cmd([[%s/@second/@renamed/ | write]])
  user.expect(vim.bo.modified, false)

  local good = vim.fn.readblob("out.mlirbc")
  vim.cmd([[%s/arith.addi/arith.addf/]])
  user.await("an error", function()
    return #vim.diagnostic.get(0) > 0
  end)
  vim.cmd("write")
  user.await_message("cannot write out.mlirbc")
  user.expect({ vim.bo.modified, vim.fn.readblob("out.mlirbc") }, { true, good })

  vim.cmd("edit!")
  user.expect_words(user.text(), "func.func @renamed")
  user.expect_words(user.text(), "arith.addi")
  user.await_diagnostics(0)
end

function scenarios.bytecode_as_first_file()
  vim.system({ "mlir-opt-22", "--emit-bytecode", "chunks.mlir", "-o", "out.mlirbc" }):wait()
  vim.cmd("edit out.mlirbc")
  user.press("u")
  user.expect_words(user.text(), "func.func @second")
end

function scenarios.unreadable_bytecode()
  vim.lsp.config("mlirls", { settings = { mlirls = { opt = { path = "absent-opt" } } } })
  vim.fn.writefile({ "precious" }, "old.mlirbc")
  vim.cmd("edit old.mlirbc")
  user.await_message("cannot read old.mlirbc: cannot find the program 'absent-opt'")
  vim.cmd("write")
  user.await_message("cannot write old.mlirbc")
  user.expect(vim.fn.readfile("old.mlirbc"), { "precious" })
end

function scenarios.health()
  local report = health_report()
  assert(report:find("OK mlirls %d") and not report:find("ERROR") and not report:find("WARNING"), report)
end

function scenarios.health_names_the_version()
  vim.lsp.config("mlirls", { settings = { mlirls = { mlirVersion = 20 } } })
  user.open("emoji-llvm.mlir")
  user.await_diagnostics(1)
  local report = health_report()
  assert(report:find("MLIR 20[^\n]*mlirVersion[^\n]*\n%s*For emoji%-llvm.mlir"), report)
end

function scenarios.health_without_server()
  vim.lsp.config("mlirls", { cmd = { "absent-server" } })
  user.expect_words(health_report(), "ERROR `absent-server` is not found")
end

function scenarios.help()
  local shipped = vim.api.nvim_get_runtime_file("doc/mlirls.txt", false)[1]
  vim.fn.mkdir("doc")
  vim.fn.writefile(vim.fn.readfile(shipped), "doc/mlirls.txt")
  vim.cmd("helptags doc")
  user.expect(vim.fn.readfile(vim.fs.joinpath(vim.fs.dirname(shipped), "tags")), vim.fn.readfile("doc/tags"))
  for name in pairs(vim.api.nvim_get_commands({})) do
    if name:find("^Mlir") then
      vim.cmd.help(":" .. name)
      user.expect_words(vim.api.nvim_get_current_line(), name)
    end
  end
end

function scenarios.syntax()
  vim.cmd("edit colours.mlir")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, {
    "// RUN: mlir-opt %s",
    "// CHECK-NEXT: %[[SUM:.*]] = plain",
    "// expected-error @+1 {{oops}}",
    '^bb1: %a.b = arith.addi %r#1, %c {name = "x // y", n = 0xFF} : tensor<0x4xf32>',
    '"llvm.call"() <{callee = @f, m = #map, some_i8}> : () -> !llvm.ptr',
  })
  for words, group in pairs({
    ["RUN:"] = "mlirDirective",
    ["CHECK-NEXT:"] = "mlirDirective",
    ["SUM"] = "mlirPattern",
    ["plain"] = "mlirComment",
    ["@+1"] = "mlirExpectation",
    ["bb1"] = "mlirBlock",
    [".b ="] = "mlirValue",
    ["#1"] = "mlirValue",
    ["addi"] = "mlirOperation",
    ["llvm.call"] = "mlirOperation",
    ["name"] = "mlirProperty",
    ["// y"] = "mlirString",
    ["FF"] = "mlirNumber",
    ["tensor"] = "mlirType",
    ["4x"] = "mlirDimension",
    ["f32"] = "mlirType",
    ["@f"] = "mlirSymbol",
    ["#map"] = "mlirAttribute",
    ["i8"] = "mlirWord",
    ["llvm.ptr"] = "mlirType",
  }) do
    user.go_to(words)
    user.expect({ words, vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name") }, { words, group })
  end
end

scenarios[arg[1]](arg[2] and vim.json.decode(arg[2]))
