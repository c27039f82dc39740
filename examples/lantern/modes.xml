<!-- The landing by day and on the night of the ferry. The paths and classes stand for a game's own. -->
<experiences default="Evening">
  <input id="OnFoot">
    <bind action="IA_Move" tag="Input.Move" native="true"/>
    <bind action="IA_Talk" tag="Input.Talk"/>
    <bind action="IA_Strike" tag="Input.Strike"/>
  </input>
  <abilities id="Talking"><ability class="GA_Talk" tag="Input.Talk"/></abilities>
  <abilities id="Matches"><ability class="GA_StrikeMatch" tag="Input.Strike"/></abilities>

  <pawn id="Pedlar" class="B_Pedlar" input="OnFoot" camera="walking">
    <use abilities="Talking"/>
    <setting name="speed" value="1.4"/>
  </pawn>
  <pawn id="LampBearer" extends="Pedlar" camera="river"><use abilities="Matches"/></pawn>

  <feature id="River">
    <asset path="River/Banks"/>
    <asset path="River/Fog" bundle="client"/>
  </feature>
  <feature id="Voices"><asset path="Voice/Mina" bundle="voice"/></feature>
  <feature id="Ferry">
    <use feature="River"/>
    <asset path="Ferry/Boat"/>
    <asset path="Ferry/Route" bundle="server"/>
  </feature>
  <actionSet id="Hud">
    <use feature="Voices" optional="true"/>
    <action type="addWidget" widget="W_Dialogue"/>
  </actionSet>

  <experience id="Evening" pawn="Pedlar">
    <use feature="River"/>
    <use actionSet="Hud"/>
    <action type="playAmbience" sound="frogs"/>
    <setting name="fog" value="0.4"/>
  </experience>
  <experience id="ThirdBell" pawn="LampBearer">
    <use feature="Ferry"/>
    <use actionSet="Hud"/>
    <action type="playAmbience" sound="oars"/>
    <setting name="fog" value="0.9"/>
  </experience>

  <userFacingExperience id="Story" map="L_Landing" experience="Evening" title="The lantern" maxPlayers="1" default="true"/>
</experiences>
