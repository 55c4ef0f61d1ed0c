-- A session in Neovim, with the configuration that the manual gives. The folder holds copier.arch.

local function await(what, test)
  local found
  assert(vim.wait(120000, function() found = test() return found end, 10), 'waited in vain for ' .. what)
  return found
end

local function diagnostic(text)
  return function()
    for _, each in ipairs(vim.diagnostic.get(0)) do
      if each.message:find(text, 1, true) then return each end
    end
  end
end

local function lens(text)
  return function()
    vim.cmd('doautocmd CursorHold')
    for _, each in ipairs(vim.lsp.codelens.get(vim.api.nvim_get_current_buf())) do
      if each.command.title:find(text, 1, true) then return true end
    end
  end
end

local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. text) > 0, 'the buffer lacks ' .. text)
end

local function buffer_has(text, buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\n'):find(text, 1, true)
end

local function act(title)
  vim.ui.select = function(items, options, choose)
    for _, item in ipairs(items) do
      if options.format_item(item):find(title, 1, true) then return choose(item) end
    end
  end
  vim.lsp.buf.code_action()
end

local function session()
  vim.cmd('edit copier.arch')
  local maybe = await('the verdict', diagnostic('deadlock: Maybe'))
  assert(vim.fn.getline(maybe.lnum + 1):sub(maybe.col + 1, maybe.end_col) == 'cOffice')
  await('the lens', lens('8 of 16 designs'))

  go_to('{printer.get')
  vim.lsp.buf.hover()
  await('the hover', function()
    for _, window in ipairs(vim.api.nvim_list_wins()) do
      if buffer_has('It decides', vim.api.nvim_win_get_buf(window)) then
        vim.api.nvim_win_close(window, true)
        return true
      end
    end
  end)

  go_to('scan -> printer.print')
  vim.lsp.buf.definition()
  await('the jump', function() return vim.fn.getline('.'):find('void scan()', 1, true) end)
  vim.lsp.buf.rename('read')
  await('the rename', function() return buffer_has('scanner.read ->') and buffer_has('void read()') end)

  vim.api.nvim_buf_set_lines(0, 0, 0, false, { '/* 😀é */ const = 1' })
  local mistake = await('the error', diagnostic('expected'))
  assert(vim.fn.getline(1):sub(mistake.col + 1, mistake.end_col) == '1')
  vim.api.nvim_buf_set_lines(0, 0, 1, false, {})
  await('the verdict again', diagnostic('deadlock: Maybe'))

  go_to('cOffice')
  act('Make deadlock True')
  await('the require', function() return buffer_has('require (P.copy.GET == Q.copy.GET);') end)
  await('True', lens('deadlock: True'))

  go_to('{printer.get')
  act('Resolve P.copy.GET to 1')
  await('the rewrite', function() return buffer_has('GET  = (printer.get -> scanner.get);') end)
  await('fewer designs', lens('4 of 4 designs'))
end

vim.schedule(function()
  local passed, failure = xpcall(session, debug.traceback)
  io.stdout:write(passed and 'the session passed' or failure, '\n')
  vim.cmd(passed and 'quitall!' or 'cquit')
end)
