[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Sinew.Unity.Editing")]
