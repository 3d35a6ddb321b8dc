-- The programs before and after a pass, side by side in a tab of their own.
local M = {}

---@param sides { before: string, after: string, output: string }
function M.show(sides)
  for _, side in ipairs({ "before", "after" }) do
    local buffer = vim.api.nvim_create_buf(false, true)
    vim.api.nvim_buf_set_name(buffer, ("mlirls://%d/%s"):format(buffer, side))
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(sides[side], "\n", { trimempty = true }))
    vim.bo[buffer].bufhidden = "wipe"
    vim.bo[buffer].modifiable = false
    vim.bo[buffer].syntax = "mlir" -- not the file type: a lone function would be checked as a whole program
    vim.cmd((side == "before" and "tab" or "vertical rightbelow") .. " sbuffer " .. buffer)
    vim.cmd.diffthis()
    vim.keymap.set("n", "q", "<Cmd>tabclose<CR>", { buffer = buffer, desc = "Close this comparison" })
  end
  if sides.output ~= "" then
    vim.notify(sides.output)
  end
end

return M
