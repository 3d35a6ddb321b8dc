-- `.td` files have a server of their own. Attached to one, ours would take `K`, `gq` and CTRL-] too, so a client
-- that offers only references stands in for it. Diagnostics need no attached client.
local M = {}

local START_MS = 15000
local STAND_IN = "mlirls-tablegen"

--- Starts the server for a buffer's project, or finds it running, and calls back once it is ready.
---@param buffer integer
---@param ready fun(client: vim.lsp.Client)
local function with_server(buffer, ready)
  local config = vim.deepcopy(vim.lsp.config.mlirls)
  local function await(id, patience)
    local client = vim.lsp.get_client_by_id(id)
    if client and client.initialized then
      ready(client)
    elseif client and patience > 0 then
      vim.defer_fn(function()
        await(id, patience - 20)
      end, 20)
    end
  end
  local function start(root)
    config.root_dir = root
    local id = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
    return id and await(id, START_MS)
  end
  if type(config.root_dir) == "function" then
    config.root_dir(buffer, vim.schedule_wrap(start))
  else
    start(config.root_dir or vim.fs.root(buffer, config.root_markers))
  end
end

--- A language server within Neovim, which hands on what concerns a document.
---@param server vim.lsp.Client
local function relay_to(server)
  return function(dispatchers)
    local has_exited, own_id = false, 0
    local function exit()
      if not has_exited then
        has_exited = true
        dispatchers.on_exit(0, 0)
      end
    end
    local capabilities = {
      positionEncoding = server.offset_encoding,
      referencesProvider = true,
      textDocumentSync = { openClose = true, change = vim.lsp.protocol.TextDocumentSyncKind.Full },
    }
    return {
      request = function(method, params, reply, replied)
        if method == "textDocument/references" then
          return server.rpc.request(method, params, reply, replied)
        end
        own_id = own_id - 1 -- the server's own are positive
        local id = own_id
        vim.schedule(function()
          if replied then
            replied(id)
          end
          reply(nil, method == "initialize" and { capabilities = capabilities } or nil)
        end)
        return true, id
      end,
      notify = function(method, params)
        if method == "exit" or server:is_stopped() then
          vim.schedule(exit)
        elseif vim.startswith(method, "textDocument/") or method == "$/cancelRequest" then
          server.rpc.notify(method, params)
        end
        return true
      end,
      is_closing = function()
        return has_exited
      end,
      terminate = exit,
    }
  end
end

---@param buffer integer
function M.attach(buffer)
  local is_file = vim.bo[buffer].buftype == "" and vim.api.nvim_buf_get_name(buffer) ~= ""
  if not (is_file and vim.lsp.is_enabled and vim.lsp.is_enabled("mlirls")) then
    return
  end
  with_server(buffer, function(server)
    if vim.api.nvim_buf_is_loaded(buffer) then
      vim.lsp.start({ name = STAND_IN, cmd = relay_to(server), server_id = server.id }, {
        bufnr = buffer,
        reuse_client = function(client)
          return client.name == STAND_IN and client.config.server_id == server.id and not client:is_stopped()
        end,
      })
    end
  end)
end

function M.set_up_again()
  local buffer = vim.api.nvim_get_current_buf()
  if vim.api.nvim_buf_get_name(buffer) == "" then
    return require("mlirls.server").complain("open a file of the project first")
  end
  with_server(buffer, function(server)
    server:exec_cmd({ title = "Set up", command = "mlirls.setUp", arguments = { vim.uri_from_bufnr(buffer) } })
  end)
end

return M
