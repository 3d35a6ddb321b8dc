-- How the list of passes looks: a row for each, with a bar of its ops by dialect.
local M = {}

local BAR_WIDTH = 24
local WIDEST_NAME = 40
local MARKS = { "#", "=", "*", "+", "o", "%", "." } -- the last is for all other dialects
local COLOURS = { "DiagnosticInfo", "DiagnosticOk", "DiagnosticWarn", "DiagnosticHint", "Statement", "Constant", "NonText" }
local namespace = vim.api.nvim_create_namespace("mlirls.passes")

for name, link in pairs({ MlirPassUnchanged = "Comment", MlirPassBroken = "DiagnosticError" }) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

local function sum(counts)
  local total = 0
  for _, count in pairs(counts or {}) do
    total = total + count
  end
  return total
end

local function most_first(counts)
  local names = vim.tbl_keys(counts or {})
  table.sort(names, function(a, b)
    return counts[a] > counts[b] or (counts[a] == counts[b] and a < b)
  end)
  return names
end

--- Neovim gives JSON's null as nil or as `vim.NIL`, by its version.
local function change_of(pass)
  local words = {}
  for _, each in ipairs({ { "+", sum(pass.added) }, { "-", sum(pass.removed) } }) do
    words[#words + 1] = each[2] > 0 and each[1] .. each[2] or nil
  end
  words[#words + 1] = pass.dialects and type(pass.changed) ~= "boolean" and "?" or nil
  return #words > 0 and table.concat(words, " ") or pass.changed and "changed" or pass.dialects and "nothing" or ""
end

local function is_broken(pass, list)
  return pass.failed or pass.number == list.first_invalid
end

local function cells_of(pass, list)
  local trouble = (pass.failed and "FAILED " or "") .. (pass.number == list.first_invalid and "INVALID " or "")
  local name = pass.argument ~= "" and pass.argument or pass.name
  return {
    tostring(pass.number),
    vim.fn.strtrans(vim.fn.strcharpart(name, 0, WIDEST_NAME)),
    vim.fn.strtrans(vim.fn.strcharpart(pass.op, 0, WIDEST_NAME)),
    trouble .. change_of(pass),
    pass.dialects and tostring(sum(pass.dialects)) or "",
  }
end

--- The lengths of a bar's parts, one for each mark.
local function bar_of(pass, dialects, most)
  local lengths, count, length = {}, 0, 0
  for at = 1, #MARKS do
    count = at == #MARKS and sum(pass.dialects) or count + ((pass.dialects or {})[dialects[at] or ""] or 0)
    lengths[at] = math.ceil(count * BAR_WIDTH / most) - length
    length = length + lengths[at]
  end
  return lengths
end

local function legend(dialects)
  local words = {}
  for at = 1, math.min(#dialects, #MARKS) do
    local text = MARKS[at] .. " " .. (at == #MARKS and "others" or dialects[at])
    words[at] = ("%%#%s#%s%%*"):format(COLOURS[at], (text:gsub("%%", "%%%%")))
  end
  return table.concat(words, "  ") .. "%=<CR> diff  o dump  K counts  q close"
end

---@param list { buffer: integer, passes: table[], first_invalid: integer? }
function M.draw(list)
  local totals, most, widths, all_cells = {}, 1, {}, {}
  for at, pass in ipairs(list.passes) do
    for dialect, count in pairs(pass.dialects or {}) do
      totals[dialect] = (totals[dialect] or 0) + count
    end
    most, all_cells[at] = math.max(most, sum(pass.dialects)), cells_of(pass, list)
    for column, cell in ipairs(all_cells[at]) do
      widths[column] = math.max(widths[column] or 0, vim.api.nvim_strwidth(cell))
    end
  end
  local dialects, lines, colours = most_first(totals), {}, {}
  for at, pass in ipairs(list.passes) do
    local line = ""
    for column, cell in ipairs(all_cells[at]) do
      local padding = (" "):rep(widths[column] - vim.api.nvim_strwidth(cell))
      line = line .. ((column == 1 or column == #widths) and padding .. cell or cell .. padding) .. "  "
    end
    local look = is_broken(pass, list) and "MlirPassBroken" or pass.changed == false and "MlirPassUnchanged"
    colours[#colours + 1] = look and { at - 1, 0, #vim.fn.trim(line, " ", 2), look } or nil
    for mark, length in ipairs(bar_of(pass, dialects, most)) do
      colours[#colours + 1] = length > 0 and { at - 1, #line, #line + length, COLOURS[mark] } or nil
      line = line .. MARKS[mark]:rep(length)
    end
    lines[at] = vim.fn.trim(line, " ", 2)
  end
  vim.bo[list.buffer].modifiable = true
  vim.api.nvim_buf_clear_namespace(list.buffer, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(list.buffer, 0, -1, true, lines)
  vim.bo[list.buffer].modifiable = false
  for _, each in ipairs(colours) do
    vim.api.nvim_buf_set_extmark(list.buffer, namespace, each[1], each[2], { end_col = each[3], hl_group = each[4] })
  end
  for _, window in ipairs(vim.fn.win_findbuf(list.buffer)) do
    vim.wo[window][0].winbar = legend(dialects)
  end
end

---@return string[]
function M.details(pass)
  local lines = { ("%s on %s: %d ops"):format(pass.name, pass.op, sum(pass.dialects)) }
  for _, each in ipairs({ { "", pass.dialects }, { "+", pass.added }, { "-", pass.removed } }) do
    for _, name in ipairs(most_first(each[2])) do
      lines[#lines + 1] = ("%7s %s"):format(each[1] .. each[2][name], name)
    end
  end
  return vim.list_extend(lines, pass.notes or {})
end

return M
