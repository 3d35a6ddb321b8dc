-- :checkhealth mlirls
local M = {}

local health = vim.health

---@param config vim.lsp.Config
local function check_program(config)
  if type(config.cmd) ~= "table" then
    return health.info("`cmd` is a function, so the program is not checked")
  end
  local program = vim.fn.exepath(config.cmd[1])
  if program == "" then
    return health.error(("`%s` is not found"):format(config.cmd[1]), {
      "Run `uv tool install .` in your clone of mlirls, or",
      "name the program: vim.lsp.config('mlirls', { cmd = { '/path/to/mlirls' } })",
    })
  end
  local ran, outcome = pcall(function()
    return vim.system(vim.list_extend(vim.deepcopy(config.cmd), { "--version" }), { text = true }):wait(15000)
  end)
  if ran and outcome.code == 0 then
    health.ok(("%s (%s)"):format(vim.trim(outcome.stdout), program))
  else
    health.error(("%s does not run: %s"):format(program, ran and vim.trim(outcome.stderr) or outcome))
  end
end

---@param config vim.lsp.Config
local function check_opt(config)
  local named = vim.tbl_get(config, "settings", "mlirls", "opt", "path")
  if named then
    return health.info(("`opt.path` is %s"):format(named))
  end
  local found = vim.iter(vim.fn.getcompletion("mlir-opt", "shellcmd")):find(function(name)
    return name == "mlir-opt" or name:match("^mlir%-opt%-%d+$") ~= nil
  end)
  if found then
    health.ok(("`%s` is in PATH"):format(found))
  else
    health.info("No `mlir-opt` in PATH. Only pipelines, the generic form, bytecode and the second opinion need one.")
  end
end

--- Each answer once, with the files that it holds for: a project may have folders with versions of their own.
---@param client vim.lsp.Client
local function check_versions(client)
  local files = vim.defaulttable()
  for buffer in vim.spairs(client.attached_buffers) do
    local params = { command = "mlirls.version", arguments = { vim.uri_from_bufnr(buffer) } }
    local answer = client:request_sync("workspace/executeCommand", params, 15000, buffer)
    local summary = vim.tbl_get(answer or {}, "result", "summary") or "The server did not say which MLIR it uses"
    table.insert(files[summary], vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":~:."))
  end
  for summary, names in vim.spairs(files) do
    health.info(("%s\nFor %s"):format(summary, table.concat(names, ", ")))
  end
end

function M.check()
  health.start("mlirls")
  if vim.fn.has("nvim-0.11.2") == 0 then
    return health.error("This plugin needs Neovim 0.11.2 or later")
  end
  local config = vim.lsp.config.mlirls
  check_program(config)
  if vim.lsp.is_enabled("mlirls") then
    health.ok("Enabled")
  else
    health.warn("Not enabled", "Add vim.lsp.enable('mlirls') to your init.lua")
  end
  local clients = vim.lsp.get_clients({ name = "mlirls" })
  if #clients == 0 then
    health.info("Not running. Open an MLIR file first to see which version of MLIR it is judged by.")
  end
  for _, client in ipairs(clients) do
    health.info(("Running in %s"):format(client.root_dir or "no project"))
    check_versions(client)
  end
  check_opt(config)
end

return M
