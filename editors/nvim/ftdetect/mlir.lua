local FIRRTL_STARTS = { "^%s*;", "^%s*FIRRTL%s+version", "^%s*circuit%s" }

--- Flang's IR shares `.fir` with FIRRTL, which is what Neovim takes it for.
local function flang_or_firrtl(_, buffer)
  local start = buffer and table.concat(vim.api.nvim_buf_get_lines(buffer, 0, 100, false), "\n") or ""
  local is_firrtl = vim.trim(start) == "" or vim.iter(FIRRTL_STARTS):any(function(pattern)
    return start:find(pattern) ~= nil
  end)
  return is_firrtl and "firrtl" or "mlir"
end

local function by_setting(path)
  local extensions = vim.tbl_get(vim.lsp.config.mlirls or {}, "settings", "mlirls", "extensions")
  for _, extension in ipairs(type(extensions) == "table" and extensions or {}) do
    if type(extension) == "string" and extension:find("^%.") and vim.endswith(path:lower(), extension:lower()) then
      return "mlir"
    end
  end
end

vim.filetype.add({
  extension = { ttir = "mlir", ttgir = "mlir", fir = flang_or_firrtl },
  pattern = { [".+%.[%w_+-]+"] = by_setting },
})
