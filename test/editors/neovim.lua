-- What neovim.editor.ts does in the editor, by the functions that a user's keys call. It prints what it saw as JSON.
local seen = {}
local source = vim.api.nvim_get_current_buf()
local steps

-- Lets the editor go on until `look` gives something.
local function wait(what, look)
  local deadline = os.time() + 180
  while true do
    local found = look()
    if found then return found end
    assert(os.time() < deadline, 'waited in vain for ' .. what)
    vim.defer_fn(steps, 50)
    coroutine.yield()
  end
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local function text_of_other_window(is_floating)
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    local buffer = vim.api.nvim_win_get_buf(window)
    local floats = vim.api.nvim_win_get_config(window).relative ~= ''
    if buffer ~= source and floats == is_floating then return text_of(buffer) end
  end
end

local function errors()
  return vim.diagnostic.get(source, { severity = vim.diagnostic.severity.ERROR })
end

local function sit()
  vim.o.hidden = true
  local client = wait('the server', function() return vim.lsp.get_clients({ bufnr = source })[1] end)
  wait('the server to be attached', function() return vim.bo[source].omnifunc ~= '' end)

  vim.fn.search('app\\.\\zsport }}')
  vim.lsp.buf.hover()
  seen.hover = wait('a hover', function() return text_of_other_window(true) end)
  vim.cmd('fclose!')

  vim.lsp.buf.definition({ on_list = function(list) seen.definition = list.items[1] end })
  local place = wait('a definition', function() return seen.definition end)
  seen.definition = vim.fs.basename(place.filename) .. ':' .. place.lnum

  vim.api.nvim_buf_set_lines(source, 2, 3, false, { '  file.manged:' })
  seen.diagnostic = wait('a diagnostic', function()
    return vim.iter(errors()):find(function(one) return one.code == 'unknown_state' end)
  end)
  vim.api.nvim_win_set_cursor(0, { 3, seen.diagnostic.col })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find('file%.managed') end })
  seen.fixed = wait('the fix', function()
    local line = vim.fn.getline(3)
    return line ~= '  file.manged:' and line
  end)
  wait('the diagnostic to go', function() return #errors() == 0 end)

  local chosen
  client:exec_cmd({ command = 'saltern.chooseMinion', arguments = { 'db1' } }, nil, function() chosen = true end)
  wait('the choice', function() return chosen end)
  client:exec_cmd({ command = 'saltern.preview', arguments = { vim.uri_from_bufnr(source) } })
  seen.preview = wait('a preview', function()
    return text_of_other_window(false)
  end) .. '\n'

  chosen = nil
  client:exec_cmd({ command = 'saltern.chooseMinion', arguments = { 'web1' } }, nil, function() chosen = true end)
  wait('the choice', function() return chosen end)
  vim.api.nvim_set_current_buf(source)
  vim.api.nvim_buf_set_lines(source, 5, 5, false, { '    - mode: {{ app.wor' })
  vim.api.nvim_win_set_cursor(0, { 6, 0 })
  vim.api.nvim_input('A<C-x><C-o>')
  seen.completed = wait('a completion', function()
    local line = vim.fn.getline(6)
    return line ~= '    - mode: {{ app.wor' and line
  end)
end

steps = coroutine.wrap(function()
  local passed, failure = pcall(sit)
  io.stdout:write(vim.json.encode(seen))
  if not passed then io.stderr:write(failure, '\n', vim.fn.execute('messages')) end
  vim.cmd(passed and 'quitall!' or 'cquit')
end)
vim.schedule(steps)
