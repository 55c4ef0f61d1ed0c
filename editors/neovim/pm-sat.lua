vim.cmd [[
  autocmd BufRead,BufNewFile *.arch set filetype=archface
  autocmd BufRead,BufNewFile *.fsp,*.lts set filetype=fsp
]]
local client
vim.api.nvim_create_autocmd('FileType', {
  pattern = { 'archface', 'fsp', 'promela' },
  callback = function(event)
    if not (client and vim.lsp.get_client_by_id(client)) then
      local start = vim.lsp.start or vim.lsp.start_client
      client = start({ name = 'pm-sat', cmd = { 'pm-sat', 'lsp' }, root_dir = vim.fn.getcwd() })
    end
    vim.lsp.buf_attach_client(event.buf, client)
    vim.bo[event.buf].omnifunc = 'v:lua.vim.lsp.omnifunc'
    vim.api.nvim_create_autocmd({ 'CursorHold', 'InsertLeave' }, {
      buffer = event.buf,
      callback = function() vim.lsp.codelens.refresh({ bufnr = event.buf }) end,
    })
  end,
})
