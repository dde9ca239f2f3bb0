# Completion for fish. The program itself says what fits.
function __fire_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -e words[1]
    set -l found ($program --complete $words "$typed" 2>/dev/null)
    if test "$found[1]" = :files
        set -l option (string match -r -- '^-[^=]*=' "$typed")
        printf "$option%s\n" (__fish_complete_path (string replace -r -- '^-[^=]*=' '' "$typed"))
    else
        string join \n -- $found
    end
end
complete -c fire -f -a '(__fire_complete)'
complete -c fire-rewrite -f -a '(__fire_complete)'
